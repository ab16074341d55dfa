#include "engine/policies/kyverno/merge_anchors.h"

#include "engine/policies/kyverno/anchor.h"
#include "engine/policies/kyverno/pattern.h"

namespace rendergate::kyverno {
namespace {

enum class Applies { yes, not_here, nowhere };

bool is_merge_anchor(const AnchoredKey& key) { return key.is_conditional() || key.anchor == Anchor::add_if_absent; }
bool is_global_anchor(const AnchoredKey& key) { return key.anchor == Anchor::global; }

bool contains_anchor(const Json& patch, bool (*counts)(const AnchoredKey&)) {
  // Kyverno takes a string value in parentheses for an anchor too.
  return AnchoredKey::parse(text_of(patch)).is_conditional() ||
         std::ranges::any_of(items_of(patch), [&](const Json& item) { return contains_anchor(item, counts); }) ||
         std::ranges::any_of(members_of(patch), [&](const auto& member) {
           return counts(AnchoredKey::parse(member.first)) || contains_anchor(member.second, counts);
         });
}

Strings keys_with(const Json& map, std::initializer_list<Anchor> anchors) {
  Strings keys;
  for (const auto& [key, value] : members_of(map)) {
    if (contains(anchors, AnchoredKey::parse(key).anchor)) {
      keys.push_back(key);
    }
  }
  return keys;
}

void strip_anchor(Json& map, const std::string& key) {
  Json value = std::move(map[key]);
  map.erase(key);
  ensure_field(map, AnchoredKey::parse(key).key) = std::move(value);
}

// Resolves the `+(key)` anchors of a map against the resource, and says whether it had any.
bool resolve_additions(Json& map, const Json& resource) {
  const Strings keys = keys_with(map, {Anchor::add_if_absent});
  for (const std::string& key : keys) {
    if (find_field(resource, AnchoredKey::parse(key).key) != nullptr) {
      map.erase(key);
    } else {
      strip_anchor(map, key);
    }
  }
  return !keys.empty();
}

// Kyverno compares scalars here by their text.
Json as_condition_operand(const Json& value) {
  return value.is_structured() || value.is_string() ? value : Json(to_json_text(value));
}

bool conditions_hold(Json& map, const Json& resource, Anchor anchor) {
  return std::ranges::all_of(keys_with(map, {anchor}), [&](const std::string& key) {
    const Json* value = find_field(resource, AnchoredKey::parse(key).key);
    return value != nullptr &&
           (resolve_additions(map[key], *value) ||
            Pattern(as_condition_operand(map[key])).match(as_condition_operand(*value)).status == Status::pass);
  });
}

// Removes conditions, and what held nothing else. Says whether the value itself should go.
bool strip_conditions(Json& patch, bool is_condition) {
  if (patch.is_array()) {
    const bool was_empty = patch.empty();
    Json::array_t kept;
    for (Json& item : ensure_list(patch)) {
      if (!contains_anchor(item, is_merge_anchor) && !strip_conditions(item, false)) {
        kept.push_back(std::move(item));
      }
    }
    patch = std::move(kept);
    return patch.empty() && !was_empty;
  }
  if (!patch.is_object()) {
    return is_condition;
  }
  for (const std::string& key : keys_with(patch, {Anchor::condition, Anchor::global})) {
    if (strip_conditions(patch[key], true)) {
      patch.erase(key);
    } else {
      strip_anchor(patch, key);
    }
  }
  patch.writable_members().erase_if([](auto& member) { return strip_conditions(member.second, false); });
  return patch.empty();
}

Applies resolve_in(Json& patch, const Json& resource);

// An element with anchors stands for each element of the resource that meets them, found again by its name.
Applies expand_element(Json element, const Json& resource, Json::array_t& list) {
  const bool has_global = contains_anchor(element, is_global_anchor);
  bool global_held = false;
  bool global_failed = false;
  // As in Kyverno, the patch's element is not reset between items, so the first item decides each `+()`.
  for (const Json& item : items_of(resource)) {
    const Applies applies = resolve_in(element, item);
    global_failed = global_failed || applies == Applies::nowhere;
    global_held = global_held || (has_global && applies == Applies::yes);
    if (applies == Applies::yes && !has_global && !field(item, "name").is_null()) {
      if (Json named = element; !strip_conditions(named, true)) {
        named["name"] = field(item, "name");
        list.push_back(std::move(named));
      }
    }
  }
  if (resource.is_null()) {
    global_failed = resolve_in(element, resource) == Applies::nowhere;
  }
  return global_failed && !global_held ? Applies::nowhere : Applies::yes;
}

Applies resolve_in(Json& patch, const Json& resource) {
  if (patch.is_array() && !patch.empty() && items_of(patch).front().is_object()) {
    Json::array_t& list = ensure_list(patch);
    for (std::size_t i = 0, written = list.size(); i < written; ++i) {
      if (contains_anchor(list[i], is_merge_anchor) && expand_element(list[i], resource, list) == Applies::nowhere) {
        return Applies::nowhere;
      }
    }
  }
  if (!patch.is_object()) {
    return Applies::yes;
  }
  resolve_additions(patch, resource);
  if (!conditions_hold(patch, resource, Anchor::global)) {
    return Applies::nowhere;
  }
  if (!conditions_hold(patch, resource, Anchor::condition)) {
    return Applies::not_here;
  }
  for (auto& [key, member] : patch.writable_members()) {
    if (!is_merge_anchor(AnchoredKey::parse(key))) {
      if (const Applies applies = resolve_in(member, field(resource, key)); applies != Applies::yes) {
        return applies;
      }
    }
  }
  return Applies::yes;
}

}  // namespace

std::optional<Json> resolve_merge_anchors(Json patch, const Json& resource) {
  if (resolve_in(patch, resource) != Applies::yes) {
    return std::nullopt;
  }
  strip_conditions(patch, false);
  return patch;
}

bool has_merge_anchors(const Json& patch) { return contains_anchor(patch, is_merge_anchor); }

}  // namespace rendergate::kyverno
