#include "engine/base/encoding.h"
#include "engine/expr/gotemplate/functions/families.h"

namespace rendergate::gotemplate {
namespace {

bool equals(const Value& left, const Value& right) {
  if (left.is(Type::nil) || right.is(Type::nil)) {
    return left.type() == right.type();
  }
  if (left.type() != right.type() || left.type() >= Type::list) {
    throw Error(concat("cannot compare ", left.type_name(), " with ", right.type_name()));
  }
  return left == right;
}

bool is_less(const Value& left, const Value& right) {
  if (left.type() != right.type() || left.type() < Type::integer || left.type() > Type::text) {
    throw Error(concat("cannot order ", left.type_name(), " and ", right.type_name()));
  }
  if (left.is(Type::text)) {
    return left.text() < right.text();
  }
  return left.is(Type::real) ? left.real() < right.real() : left.integer() < right.integer();
}

std::size_t length_of(const Value& value) {
  if (value.type() < Type::text) {
    throw Error(concat(value.type_name(), " has no length"));
  }
  return value.is(Type::text)   ? value.text().size()
         : value.is(Type::list) ? value.list().size()
                                : value.dict().entries.size();
}

Value element_at(const Value& container, const Value& key) {
  if (container.is(Type::dict)) {
    const Value* member = container.dict().find(key.text());
    return member != nullptr ? *member : container.dict().zero();
  }
  if (container.type() < Type::text) {
    throw Error(concat("cannot index ", container.type_name()));
  }
  const auto at = static_cast<std::size_t>(key.integer());
  if (at >= length_of(container)) {
    throw Error(concat("index ", key.integer(), " is out of range"));
  }
  return container.is(Type::list) ? container.list()[at] : Value(static_cast<unsigned char>(container.text()[at]));
}

Value index_path(const Call& call) {
  Value value = call[0];
  for (const Value& key : call.from(1)) {
    value = element_at(value, key);
  }
  return value;
}

std::string printed(const Call& call, bool always_spaced = false) {
  std::string out;
  for (std::size_t at = 0; at < call.size(); ++at) {
    const bool spaced = at > 0 && (always_spaced || (!call[at].is(Type::text) && !call[at - 1].is(Type::text)));
    out.append(spaced ? " " : "").append(show(call[at]));
  }
  return out;
}

std::string text_to_escape(const Call& call) {
  List arguments(call.arguments.begin(), call.arguments.end());
  std::replace(arguments.begin(), arguments.end(), Value(), Value("<no value>"));
  return printed({arguments, call.workspace});
}

std::string upper_hex(char byte) { return ascii_upper(hex_encode({&byte, 1})); }

Value escape_html(const Call& call) {
  std::string text = text_to_escape(call);
  for (const auto& [from, to] :
       {std::pair{'&', "&amp;"}, {'"', "&#34;"}, {'\'', "&#39;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'\0', "\uFFFD"}}) {
    text = replace_all(text, {&from, 1}, to);
  }
  return text;
}

Value escape_script(const Call& call) {
  std::string out;
  for (const char c : text_to_escape(call)) {
    if (static_cast<unsigned char>(c) < ' ' || contains(std::string_view("<>&="), c)) {
      out += "\\u00" + upper_hex(c);
    } else {
      out += concat(contains(std::string_view("\\'\""), c) ? "\\" : "", c);
    }
  }
  return replace_all(replace_all(out, "\u2028", "\\u2028"), "\u2029", "\\u2029");
}

Value escape_query(const Call& call) {
  std::string out;
  for (const char c : text_to_escape(call)) {
    const bool safe = is_letter(c) || is_digit(c) || contains(std::string_view("-_.~"), c);
    out += safe ? std::string(1, c) : c == ' ' ? "+" : concat('%', upper_hex(c));
  }
  return out;
}

}  // namespace

Functions builtin_functions() {
  return {
      // A call gets this far only if no earlier argument has decided it.
      {"and or", 1, kAny, [](const Call& call) -> Value { return call.arguments.back(); }},
      {"not", 1, 1, [](const Call& call) -> Value { return !call[0].truthy(); }},
      {"eq", 2, kAny,
       [](const Call& call) -> Value {
         return std::ranges::any_of(call.from(1), [&](const Value& other) { return equals(call[0], other); });
       }},
      {"ne", 2, 2, [](const Call& call) -> Value { return !equals(call[0], call[1]); }},
      {"lt", 2, 2, [](const Call& call) -> Value { return is_less(call[0], call[1]); }},
      {"le", 2, 2, [](const Call& call) -> Value { return !is_less(call[1], call[0]); }},
      {"gt", 2, 2, [](const Call& call) -> Value { return is_less(call[1], call[0]); }},
      {"ge", 2, 2, [](const Call& call) -> Value { return !is_less(call[0], call[1]); }},
      {"len", 1, 1, [](const Call& call) -> Value { return length_of(call[0]); }},
      {"index", 1, kAny, index_path},
      {"print", 0, kAny, [](const Call& call) -> Value { return printed(call); }},
      {"println", 0, kAny, [](const Call& call) -> Value { return printed(call, true) + '\n'; }},
      {"printf", 1, kAny,
       [](const Call& call) -> Value { return go_sprintf(call.text(0), call.from(1), call.budget()); }},
      {"html", 0, kAny, escape_html},
      {"js", 0, kAny, escape_script},
      {"urlquery", 0, kAny, escape_query},
  };
}

}  // namespace rendergate::gotemplate
