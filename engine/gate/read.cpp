#include "engine/checks/validation/decoding.h"
#include "engine/checks/validation/object_rules.h"
#include "engine/document/repeated_keys.h"
#include "engine/gate/stages.h"

namespace rendergate {
namespace {

using SubjectsByName = std::map<std::tuple<std::string_view, std::string_view, GroupKind>, const Subject*>;

void warn_if_duplicate(Subject& subject, SubjectsByName& seen) {
  const std::string& name = name_of(subject.authored());
  if (name.empty()) {
    return;
  }
  const Subject*& earlier = seen[{name, subject.id().namespace_name, group_kind_of(subject.authored())}];
  if (earlier != nullptr) {
    subject.report({{.status = Status::warn,
                     .check = Check::render,
                     .rule = "duplicate",
                     .message = concat("the render has this object twice, also at ", earlier->source().describe(),
                                       "; both are judged, and the last wins"),
                     .hint = "remove or rename one of them"}},
                   subject.authored());
  }
  earlier = &subject;
}

void warn_of_repeated_keys(Subject& subject) {
  for (RepeatedKey& key : repeated_keys_of(subject.authored(), subject.source())) {
    subject.report(
        {{.status = Status::warn, .check = Check::render, .rule = "repeated-key", .message = std::move(key.message)},
         std::move(key.path)},
        subject.authored());
  }
}

void require_pod_template(Subject& subject) {
  const std::optional<WorkloadKind>& kind = subject.workload();
  const Json& object = subject.authored();
  if (!kind || kind->template_path.in(object).is_object()) {
    return;
  }
  // A Rollout can borrow the template of a Deployment, which is judged by itself.
  if (kind->controller != Controller::rollout || field(object, "spec", "workloadRef").is_null()) {
    std::optional<Status> status = Status::warn;
    if (kind->controller != Controller::custom) {
      status = validation::status_of_omission(
          {object, &*kind, subject.id().namespace_name, subject.cluster(), subject.apply()});
    }
    subject.report(validation::decoding_outcome(status.value_or(Status::warn), kind->template_path,
                                                "there is no pod template here, so no pod was judged", ""),
                   object);
  }
  subject.leave_pods_unjudged();
}

using ObjectsById = std::map<ResourceId, const Json*>;

ObjectsById index_previous(const Run& run, const Documents& previous) {
  ObjectsById objects;
  for (const Document& document : previous) {
    const std::string namespace_name = run.cluster.namespace_for(document.value, run.surroundings.default_namespace);
    if (!name_of(document.value).empty()) {
      objects[ResourceId::of(document.value, namespace_name).without_version()] = &document.value;
    }
  }
  return objects;
}

// An object updates the live one of its name among the facts, or else the one in `previous`.
void find_old_object(const Run& run, Subject& subject, const ObjectsById& previous) {
  const Json& object = subject.authored();
  const Json* live = run.cluster.given().find(group_kind_of(object), subject.id().namespace_name, name_of(object));
  const auto earlier = previous.empty() ? previous.end() : previous.find(subject.id().without_version());
  if ((live == nullptr && earlier == previous.end()) || subject.apply().never_updates) {
    return;
  }
  subject.old_object = live != nullptr ? live : earlier->second;
  subject.updates_live_object = live != nullptr;
}

}  // namespace

Subject& read_object(Run& run, Document document) {
  Subject& subject = run.subjects.emplace_back(std::move(document), run);
  require_pod_template(subject);
  return subject;
}

void read(Run& run, Documents render, const Documents& previous) {
  render = unwrap_lists(std::move(render));
  run.add_policies_of(render);
  // CRDs go first, since they say which of the other objects have a namespace.
  for (const Document& document : render) {
    require_object(document);
    if (is_crd(document.value) && exists_when_pods_start(document.value)) {
      run.cluster.add(document.value);
    }
  }
  const ObjectsById previous_by_id = index_previous(run, previous);
  SubjectsByName seen;
  // One loop, since each further pass over a large render fetches it from memory again.
  for (Document& document : render) {
    Subject& subject = read_object(run, std::move(document));
    warn_of_repeated_keys(subject);
    warn_if_duplicate(subject, seen);
    find_old_object(run, subject, previous_by_id);
  }
  for (const Subject& subject : run.subjects) {
    run.publish(subject);
  }
}

}  // namespace rendergate
