#include "engine/base/clean_path.h"
#include "engine/base/letter_case.h"
#include "engine/base/search.h"
#include "engine/base/unicode.h"
#include "engine/policies/kyverno/functions/arguments.h"
#include "engine/policies/kyverno/functions/families.h"

namespace rendergate::jmespath {
namespace {

Json equal_ignoring_case(const Call& call) {
  return change_case(change_case(call.text(0), LetterCase::upper), LetterCase::lower) ==
         change_case(change_case(call.text(1), LetterCase::upper), LetterCase::lower);
}

Json compare_texts(const Call& call) { return std::clamp(call.text(0).compare(call.text(1)), -1, 1); }

// A negative `most` sets no limit. The empty text is found around every character.
std::string replace_first(std::string_view text, std::string_view from, std::string_view to, double most) {
  std::string out;
  std::size_t copied = 0;
  std::size_t at = find_bytes(text, from);
  for (std::int64_t done = 0; at != std::string_view::npos && (most <= -1 || static_cast<double>(done + 1) <= most);
       ++done) {
    out.append(text.substr(copied, at - copied)).append(to);
    require_text_length(out.size());
    copied = at += from.size();
    if (at == text.size()) {
      break;
    }
    if (from.empty()) {
      next_code_point(text, at);
    }
    at = find_bytes(text, from, at);
  }
  return out.append(text.substr(copied));
}

Json replace_some(const Call& call) {
  return replace_first(call.text(0), call.text(1), call.text(2), call[3].get<double>());
}

Json replace_every(const Call& call) { return replace_first(call.text(0), call.text(1), call.text(2), -1); }

Json trim_characters(const Call& call) {
  call.budget.spend(call.text(0).size() * call.text(1).size() / 8);
  const std::u32string unwanted = to_code_points(call.text(1));
  std::u32string text = to_code_points(call.text(0));
  text.erase(text.find_last_not_of(unwanted) + 1);
  return to_utf8(text.erase(0, text.find_first_not_of(unwanted)));
}

Json trim_prefix(const Call& call) {
  return call.text(0).substr(call.text(0).starts_with(call.text(1)) ? call.text(1).size() : 0);
}

Json split_text(const Call& call) {
  constexpr std::size_t kPartCost = 3 * kValueCost;
  if (!call.text(1).empty()) {
    const std::vector<std::string_view> parts = split(call.text(0), call.text(1));
    call.budget.require(parts.size() * kPartCost);
    return Json::array_t(parts.begin(), parts.end());
  }
  call.budget.require(call.text(0).size() * kPartCost);
  Json characters = Json::array();
  for (const char32_t character : to_code_points(call.text(0))) {
    characters.push_back(to_utf8({&character, 1}));
  }
  return characters;
}

Json truncate_text(const Call& call) {
  const std::u32string text = to_code_points(call.text(0));
  const double length = std::clamp(call[1].get<double>(), 0.0, static_cast<double>(text.size()));
  return to_utf8(text.substr(0, static_cast<std::size_t>(length)));
}

Json text_to_boolean(const Call& call) {
  const std::string word = ascii_lower(call.text(0));
  if (!one_of(word, {"true", "false"})) {
    reject_argument(0, R"("true" or "false")");
  }
  return word == "true";
}

Json canonical_path(const Call& call) { return call.text(0).empty() ? "" : clean_path(call.text(0)); }

}  // namespace

Functions text_functions() {
  return {
      {"compare", "string string", compare_texts},
      {"equal_fold", "string string", equal_ignoring_case},
      {"path_canonicalize", "string", canonical_path},
      {"replace", "string string string number", replace_some},
      {"replace_all", "string string string", replace_every},
      {"split", "string string", split_text},
      {"to_boolean", "string", text_to_boolean},
      {"to_lower", "string", [](const Call& call) -> Json { return change_case(call.text(0), LetterCase::lower); }},
      {"to_upper", "string", [](const Call& call) -> Json { return change_case(call.text(0), LetterCase::upper); }},
      {"trim", "string string", trim_characters},
      {"trim_prefix", "string string", trim_prefix},
      {"truncate", "string number", truncate_text},
  };
}

}  // namespace rendergate::jmespath
