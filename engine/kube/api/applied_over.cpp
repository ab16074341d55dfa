#include "engine/kube/api/applied_over.h"

#include "engine/document/json_parser.h"
#include "engine/kube/api/api_types.h"
#include "engine/patch/list_index.h"

namespace rendergate {
namespace {

Json merged_for_apply(const Json& live, const Json& earlier, const Json& wanted, const Type& type);

Json merged_maps(const Json& live, const Json& earlier, const Json& wanted, const Type& type) {
  Json out = live;
  for (const auto& [key, value] : members_of(earlier)) {
    if (!wanted.contains(key)) {
      out.erase(key);
    }
  }
  for (const auto& [key, value] : members_of(wanted)) {
    if (value.is_null()) {
      out.erase(key);
    } else {
      out[key] = merged_for_apply(field(live, key), field(earlier, key), value, type.member(key));
    }
  }
  return out;
}

// Keeps the live order, so that an element that the cluster added makes no difference.
Json merged_lists(const Json& live, const Json& earlier, const Json& wanted, const Type& type) {
  ListIndex wanted_index(items_of(wanted), type);
  const ListIndex earlier_index(items_of(earlier), type);
  Json out = Json::array();
  for (const Json& item : items_of(live)) {
    const std::optional<std::size_t> before = earlier_index.find(item);
    if (const std::optional<std::size_t> now = wanted_index.take(item)) {
      out.push_back(merged_for_apply(item, before ? earlier[*before] : null_json(), wanted[*now], type.item()));
    } else if (!before) {
      out.push_back(item);
    }
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted_index.is_taken(i)) {
      out.push_back(wanted[i]);
    }
  }
  return out;
}

Json merged_for_apply(const Json& live, const Json& earlier, const Json& wanted, const Type& type) {
  // A server-side apply replaces a selector whole. It is what manages an object that has no record of an earlier apply.
  const bool is_replaced = earlier.is_null() && type.name.ends_with("LabelSelector");
  if (live.is_object() && wanted.is_object() && !is_replaced) {
    return merged_maps(live, earlier, wanted, type);
  }
  return live.is_array() && wanted.is_array() && type.merges ? merged_lists(live, earlier, wanted, type) : wanted;
}

}  // namespace

Json applied_over(const Json& live, const Json& manifest) {
  const Json earlier =
      parse_json(text_at(annotations_of(live), "kubectl.kubernetes.io/last-applied-configuration")).value_or(Json());
  return merged_for_apply(live, earlier, manifest, api_type(group_kind_of(manifest)));
}

}  // namespace rendergate
