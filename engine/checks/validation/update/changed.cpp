#include "engine/checks/validation/update/update.h"
#include "engine/kube/object/encrypted.h"

namespace rendergate::validation::rules {
namespace {

struct Difference {
  FieldPath path;
  const Json* before;
  const Json* now;
};

// Whether the API server stores the value as it stores its absence. It does not where Go has a pointer.
bool is_as_if_absent(const Json& value, std::string_view key) {
  if (value.is_object()) {
    return one_of(key, {"metadata", "labels", "annotations", "matchLabels", "parameters", "preference"}) &&
           !any_child(value, [](const Json& member) { return !member.empty(); });
  }
  if (value.is_string()) {
    return text_of(value).empty() && !one_of(key, {"storageClassName", "volumeAttributesClassName", "apiGroup"});
  }
  const bool is_zero = is_false(value) || integer_of(value, 1) == 0;
  return value.empty() ||
         (is_zero && one_of(key, {"readOnly", "partition", "chapAuthDiscovery", "chapAuthSession", "sslEnabled"}));
}

// In these maps an entry with an empty text differs from no entry.
bool holds_texts(std::string_view key) {
  return one_of(key,
                {"labels", "annotations", "matchLabels", "nodeSelector", "parameters", "volumeAttributes", "options"});
}

// `key` is the field's own. What is encrypted may be the same.
std::optional<Difference> first_difference(const Json& before, const Json& now, std::string_view key,
                                           const FieldPath& path) {
  if (before == now || (is_as_if_absent(before, key) && is_as_if_absent(now, key)) || is_encrypted(before) ||
      is_encrypted(now)) {
    return std::nullopt;
  }
  if (before.is_object() && now.is_object()) {
    for (const Json* side : {&before, &now}) {
      for (const auto& [name, member] : members_of(*side)) {
        if (holds_texts(key) && before.contains(name) != now.contains(name)) {
          return Difference{path / name, &field(before, name), &field(now, name)};
        }
        if (auto found = first_difference(field(before, name), field(now, name), name, path / name)) {
          return found;
        }
      }
    }
    return std::nullopt;
  }
  if (!before.is_array() || !now.is_array() || before.size() != now.size()) {
    return Difference{path, &before, &now};
  }
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (auto found = first_difference(before[i], now[i], "", path / i)) {
      return found;
    }
  }
  return std::nullopt;
}

std::string describe_change(const Difference& difference, const Field& now, std::string_view key) {
  constexpr std::size_t kLongestShown = 120;
  const auto shown = [](const Json& value) { return value.is_null() ? "nothing" : to_json_text(value); };
  const std::string place = difference.path.empty()
                                ? "it"
                                : std::string(now.json().is_array() ? key : "") + difference.path.describe(now.json());
  const std::string from = shown(*difference.before);
  const std::string to = shown(*difference.now);
  if (now.values() == Values::withheld || std::max(from.size(), to.size()) > kLongestShown) {
    return place + " changes";
  }
  return concat(place, " goes from ", from, " to ", to);
}

}  // namespace

void erase_fields(Json& object, Words keys) {
  for (const std::string_view key : keys) {
    object.erase(key);
  }
}

void Changed::is_immutable(std::string_view hint) const { is_immutable(hint, null_json()); }

void Changed::is_immutable(std::string_view hint, const Json& fallback) const {
  if (const auto found = first_difference(before.is_null() ? fallback : before, now ? now.json() : fallback, key, {})) {
    now.refuse("is immutable, but " + describe_change(*found, now, key), std::string(hint));
  }
}

}  // namespace rendergate::validation::rules
