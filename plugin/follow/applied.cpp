#include "plugin/follow/applied.h"

namespace rendergate::follow {

void AppliedApp::take_objects(Judgement& judgement) {
  std::set<ResourceId> invalid;
  for (const Result& result : judgement.results) {
    const Finding& finding = result.finding;
    if (finding.check == Check::admission && finding.status == Status::fail &&
        one_of(finding.rule, {"schema", "validation"})) {
      invalid.insert(result.resource);
    }
  }
  std::set<ResourceId> sensitive;
  for (const Change& change : judgement.changes) {
    if (change.is_sensitive) {
      sensitive.insert(change.resource);
    }
  }
  for (std::size_t i = 0; i < judgement.documents.size(); ++i) {
    const ResourceId& resource = judgement.ids[i];
    objects.push_back(
        {resource, std::move(judgement.documents[i]), invalid.contains(resource), sensitive.contains(resource)});
  }
  judgement.documents.clear();
}

OldObjects::OldObjects(const std::vector<AppliedApp>& apps) {
  for (const AppliedApp& app : apps) {
    for (const AppliedApp::Object& object : app.objects) {
      if (!object.is_invalid) {
        objects_[{app.cluster, group_kind_of(object.document.value), object.id.name, object.id.namespace_name}] =
            &object;
      }
    }
  }
}

Documents OldObjects::updated_by(const Documents& render, const std::string& cluster,
                                 std::string_view default_namespace) const {
  Documents found;
  for (const Document& document : render) {
    const Json& object = document.value;
    const std::string_view own = namespace_of(object).empty() ? default_namespace : namespace_of(object);
    // Only the gate knows whether the kind has a namespace, so both forms are tried.
    for (const std::string_view namespace_name : {own, std::string_view()}) {
      if (const auto old = objects_.find({cluster, group_kind_of(object), name_of(object), namespace_name});
          old != objects_.end()) {
        found.push_back(old->second->document);
        if (!namespace_name.empty()) {
          ensure_field(found.back().value, "metadata", "namespace") = namespace_name;
        }
        break;
      }
    }
  }
  return found;
}

}  // namespace rendergate::follow
