#include "engine/document/packed.h"

#include <bit>

#include "engine/base/error.h"

namespace rendergate {
namespace {

// A number is written seven bits at a time, the lowest first.
constexpr unsigned kBitsPerByte = 7;
constexpr unsigned kMoreFollows = 1U << kBitsPerByte;

template <typename Visit>
void for_each_placed_child(const Json& value, LineTable::Place place, Visit visit) {
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    visit(value[i], LineTable::child(place, i));
  }
  for (const auto& [key, member] : members_of(value)) {
    visit(member, LineTable::child(place, key));
  }
}

}  // namespace

void Packer::add_number(std::uint64_t number) {
  for (; number >= kMoreFollows; number >>= kBitsPerByte) {
    bytes_ += static_cast<char>(number | kMoreFollows);
  }
  bytes_ += static_cast<char>(number);
}

void Packer::add_text(std::string_view text) {
  add_number(text.size());
  bytes_ += text;
}

void Packer::add_value(const Json& value) {
  add_number(static_cast<std::uint64_t>(value.type()));
  if (value.is_string()) {
    add_text(text_of(value));
  } else if (value.is_object()) {
    add_number(value.size());
    for (const auto& [key, member] : members_of(value)) {
      add_text(key);
      add_value(member);
    }
  } else if (value.is_array()) {
    add_number(value.size());
    for (const Json& item : items_of(value)) {
      add_value(item);
    }
  } else if (value.is_number_float()) {
    add_number(std::bit_cast<std::uint64_t>(value.get<double>()));
  } else if (value.is_number()) {
    add_number(value.get<std::uint64_t>());
  } else if (value.is_boolean()) {
    add_number(is_true(value) ? 1 : 0);
  }
}

void Packer::add_document(const Document& document) {
  add_value(document.value);
  add_number(static_cast<std::uint64_t>(document.source.line));
  add_lines(document.value, document.source.lines.get(), document.source.root);
}

void Packer::add_lines(const Json& value, const LineTable* lines, LineTable::Place place) {
  add_number(lines != nullptr ? static_cast<std::uint64_t>(lines->line_of(place)) : 0);
  for_each_placed_child(value, place, [&](const Json& child, LineTable::Place at) { add_lines(child, lines, at); });
}

std::string_view Unpacker::take(std::size_t count) {
  if (count > rest_.size()) {
    throw Error("packed data ends early");
  }
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

std::uint64_t Unpacker::next_number() {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += kBitsPerByte) {
    const auto byte = static_cast<unsigned char>(take(1).front());
    number |= std::uint64_t{byte % kMoreFollows} << shift;
    if (byte < kMoreFollows) {
      break;
    }
  }
  return number;
}

std::string_view Unpacker::next_text() { return take(next_number()); }

Json Unpacker::next_value() {
  switch (static_cast<Json::value_t>(next_number())) {
    case Json::value_t::string:
      return std::string(next_text());
    case Json::value_t::object: {
      Json::object_t members;
      for (std::uint64_t left = next_number(); left > 0; --left) {
        const std::string_view key = next_text();
        members[key] = next_value();
      }
      return members;
    }
    case Json::value_t::array: {
      Json::array_t items;
      for (std::uint64_t left = next_number(); left > 0; --left) {
        items.push_back(next_value());
      }
      return items;
    }
    case Json::value_t::number_float:
      return std::bit_cast<double>(next_number());
    case Json::value_t::number_integer:
      return static_cast<std::int64_t>(next_number());
    case Json::value_t::number_unsigned:
      return next_number();
    case Json::value_t::boolean:
      return next_number() != 0;
    default:
      return nullptr;
  }
}

Document Unpacker::next_document(const std::string& file) {
  Json value = next_value();
  const auto line = static_cast<int>(next_number());
  auto lines = std::make_shared<LineTable>();
  read_lines(value, *lines, LineTable::kRoot);
  lines->seal();
  return {std::move(value), {.file = file, .line = line, .lines = std::move(lines)}};
}

void Unpacker::read_lines(const Json& value, LineTable& lines, LineTable::Place place) {
  lines.add(place, static_cast<int>(next_number()));
  for_each_placed_child(value, place, [&](const Json& child, LineTable::Place at) { read_lines(child, lines, at); });
}

}  // namespace rendergate
