#include "plugin/report/json_text.h"

#include <cmath>

namespace rendergate {
namespace {

// No document has a NaN, so a pair of one and the number of a list can stand for that list.
bool stands_for_list(const Json& value) {
  return value.is_array() && !value.empty() && std::isnan(value[0].get<double>());
}

}  // namespace

Json JsonText::list(std::function<void(const Add&)> fill) {
  fills_.push_back(std::move(fill));
  return Json::array({std::nan(""), fills_.size() - 1});
}

void JsonText::append(const Json& value, const std::string& margin, std::string& out) const {
  if (!value.is_structured()) {
    out += to_json_text(value);
    return;
  }
  const std::string inner = margin + "  ";
  bool is_empty = true;
  const auto start_entry = [&] { out.append(std::exchange(is_empty, false) ? "" : ",").append(inner); };
  out += value.is_object() ? '{' : '[';
  if (stands_for_list(value)) {
    fills_.at(value[1].get<std::size_t>())([&](const Json& element) {
      start_entry();
      out += replace_all(to_json_text(element, 2), "\n", inner);
    });
  } else {
    for (const Json& item : items_of(value)) {
      start_entry();
      append(item, inner, out);
    }
  }
  for (const auto& [key, member] : members_of(value)) {
    start_entry();
    out.append(to_json_text(key)).append(": ");
    append(member, inner, out);
  }
  out.append(is_empty ? "" : margin).append(value.is_object() ? "}" : "]");
}

std::string JsonText::write(const Json& frame) const {
  std::string out;
  append(frame, "\n", out);
  out += '\n';
  return out;
}

}  // namespace rendergate
