#include "engine/gate/write_back.h"

#include "engine/kube/api/api_types.h"
#include "engine/kube/api/defaults.h"
#include "engine/kube/object/secret.h"
#include "engine/patch/list_index.h"

namespace rendergate {
namespace {

using Links = std::vector<std::optional<std::size_t>>;

// For each of `items`, the element of `before` that it stands for. Without a merge key that is an equal element, or
// else one that `same_place` accepts at the same index.
template <typename SamePlace>
Links link_elements(const Json::array_t& items, const Json::array_t& before, const Type& type, SamePlace same_place) {
  ListIndex index(before, type);
  Links links;
  links.reserve(items.size());
  for (const Json& item : items) {
    links.push_back(index.take(item));
  }
  for (std::size_t i = 0; type.merge_keys.empty() && i < std::min(items.size(), before.size()); ++i) {
    if (!links[i] && !index.is_taken(i) && same_place(i)) {
      links[i] = i;
      index.take_at(i);
    }
  }
  return links;
}

class ChangeWriter {
 public:
  ChangeWriter(FieldPath path, std::vector<FieldPath>& dropped) : path_(std::move(path)), dropped_(dropped) {}

  // `authored` is null where the author wrote nothing, and stays so unless there is something to write.
  void write(const Json& before, const Json& after, Json& authored, const Type& type) {
    if (before != after) {
      write_changed(before, after, authored, type);
    }
  }

  void write_changed(const Json& before, const Json& after, Json& authored, const Type& type) {
    if (before.is_object() && after.is_object()) {
      write_map(before, after, authored, type);
    } else if (before.is_array() && after.is_array()) {
      write_list(items_of(before), items_of(after), authored, type);
    } else {
      authored = after;
    }
  }

  void write_member(const Json& before, const Json& after, Json& authored, const Type& type, const std::string& key) {
    const Json& old_value = field(before, key);
    const Json& new_value = field(after, key);
    if (old_value == new_value) {
      return;
    }
    Json* own = find_writable_field(authored, key);
    Json value = own != nullptr ? std::move(*own) : Json();
    path_.push(key);
    write_changed(old_value, new_value, value, type.member(key));
    path_.pop();
    if (value.is_null()) {
      authored.erase(key);
    } else {
      ensure_field(authored, key) = std::move(value);
    }
  }

 private:
  void write_map(const Json& before, const Json& after, Json& authored, const Type& type) {
    for (const auto& [key, value] : members_of(after)) {
      write_member(before, after, authored, type, key);
    }
    for (const auto& [key, value] : members_of(before)) {
      if (!after.contains(key)) {
        authored.erase(key);
      }
    }
  }

  void write_list(const Json::array_t& before, const Json::array_t& after, Json& authored, const Type& type) {
    const Json::array_t& own = items_of(authored);
    const Json own_defaulted = with_defaults(authored, type);
    const Links own_links = link_elements(items_of(own_defaulted), before, type, [](std::size_t) { return true; });
    Links author_of(before.size());
    Json::array_t written;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own_links[i]) {
        author_of[*own_links[i]] = i;
      } else {
        written.push_back(own[i]);
      }
    }
    // Another toleration in the place of a default one is a new entry. One with the same key is an edit to it.
    const Links links = link_elements(after, before, type, [&](std::size_t i) {
      return after[i].is_object() && field(after[i], "key") == field(before[i], "key");
    });
    for (std::size_t i = 0; i < after.size(); ++i) {
      path_.push(i);
      if (!links[i]) {
        written.push_back(after[i]);
      } else if (const auto author = author_of[*links[i]]) {
        write(before[*links[i]], after[i], written.emplace_back(own[*author]), type.item());
      } else if (before[*links[i]] != after[i]) {
        dropped_.push_back(path_);
      }
      path_.pop();
    }
    if (!written.empty() || !own.empty()) {
      authored = std::move(written);
    }
  }

  FieldPath path_;
  std::vector<FieldPath>& dropped_;
};

void refuse_if_changed(const FieldPath& path, const Json& before, const Json& after, WrittenBack& result) {
  if (path.in(before) != path.in(after)) {
    result.refused.push_back(path);
  }
}

void refuse_new_identity(const Json& before, const Json& after, WrittenBack& result) {
  static const std::array<FieldPath, 4> kIdentity = {FieldPath{"apiVersion"}, FieldPath{"kind"},
                                                     FieldPath{"metadata", "name"}, FieldPath{"metadata", "namespace"}};
  for (const FieldPath& path : kIdentity) {
    refuse_if_changed(path, before, after, result);
  }
}

// A claim's volume hides the template's of the same name, so an edit that was written there would never reach a pod.
Json without_claim_edits(const Json& stateful_set, const Json& before, Json after, WrittenBack& result) {
  const Json::array_t& volumes = items_at(before, "spec", "volumes");
  std::map<std::string_view, const Json*> claimed;
  // The Pod's first volumes are those of the claims, one for each name.
  for (const Json& claim : items_at(stateful_set, "spec", "volumeClaimTemplates")) {
    if (claimed.size() < volumes.size()) {
      claimed.emplace(name_of(claim), &volumes[claimed.size()]);
    }
  }
  for (std::size_t i = 0; i < items_at(after, "spec", "volumes").size(); ++i) {
    Json& volume = after["spec"]["volumes"][i];
    if (const auto found = claimed.find(text_at(volume, "name")); found != claimed.end() && volume != *found->second) {
      volume = *found->second;
      result.dropped.push_back(FieldPath{"spec", "volumes"} / i);
    }
  }
  return after;
}

}  // namespace

WrittenBack write_back_object(const Json& authored, const Json& before, const Json& after) {
  WrittenBack result{authored};
  refuse_new_identity(before, after, result);
  if (!result.refused.empty()) {
    return result;
  }
  ChangeWriter({}, result.dropped).write(before, after, result.object, api_type(group_kind_of(before)));
  // The API server lets stringData overwrite data, which would undo the change.
  if (Json* plain = is_secret(before) ? find_writable_field(result.object, "stringData") : nullptr) {
    for (const auto& [key, value] : members_at(before, "data")) {
      if (field(after, "data", key) != value) {
        plain->erase(key);
      }
    }
  }
  return result;
}

WrittenBack write_back_pod(const Json& authored, const WorkloadKind& kind, const Json& before, const Json& after) {
  if (kind.is_bare_pod()) {
    return write_back_object(authored, before, after);
  }
  WrittenBack result{authored};
  refuse_new_identity(before, after, result);
  refuse_if_changed({"metadata", "generateName"}, before, after, result);
  refuse_if_changed({"metadata", "ownerReferences"}, before, after, result);
  if (kind.controller == Controller::stateful_set) {
    refuse_if_changed({"spec", "hostname"}, before, after, result);
    refuse_if_changed({"spec", "subdomain"}, before, after, result);
  }
  // The controller sets its own labels after the template's, and selects its pods by them.
  for (const auto& [key, value] : members_of(labels_of(before))) {
    if (!labels_of(kind.template_path.in(authored)).contains(key)) {
      refuse_if_changed({"metadata", "labels", key}, before, after, result);
    }
  }
  if (!result.refused.empty()) {
    return result;
  }
  Json& pod_template = kind.template_path.ensure_in(result.object);
  const bool has_claims =
      kind.controller == Controller::stateful_set && !items_at(authored, "spec", "volumeClaimTemplates").empty();
  const Json kept = has_claims ? without_claim_edits(authored, before, after, result) : Json();
  ChangeWriter({}, result.dropped)
      .write_member(before, has_claims ? kept : after, pod_template, pod_template_type(), "spec");
  Json metadata = field(pod_template, "metadata");
  for (const char* key : {"labels", "annotations", "finalizers"}) {
    ChangeWriter({"metadata"}, result.dropped)
        .write_member(field(before, "metadata"), field(after, "metadata"), metadata, object_meta_type(), key);
  }
  if (!metadata.is_null()) {
    ensure_field(pod_template, "metadata") = std::move(metadata);
  }
  return result;
}

}  // namespace rendergate
