#include "engine/gate/subject.h"

#include "engine/gate/run.h"
#include "engine/kube/api/applied_over.h"
#include "engine/kube/object/secret.h"

namespace rendergate {

Subject::Subject(Document document, Run& run)
    : run_(&run),
      document_(std::move(document)),
      id_(ResourceId::of(authored(), run.cluster.namespace_for(authored(), run.surroundings.default_namespace))),
      cluster_(&run.cluster_during(late_phases_of(authored()))),
      policies_(&run.policies_for(id_.kind)),
      workload_(workload_kind_of(authored(), run.settings.pod_templates)) {
  // Pods have a namespace, whatever scope a CRD of the render claims for their workload.
  if (workload_ && id_.namespace_name.empty()) {
    id_.namespace_name =
        namespace_of(authored()).empty() ? run.surroundings.default_namespace : namespace_of(authored());
  }
}

Apply Subject::apply() const { return apply_of(emitted(), run_->surroundings.sync); }

Json Subject::as_updated() const {
  return updates_live_object && apply().mode != Apply::Mode::replace ? applied_over(*old_object, judged()) : judged();
}

void Subject::set_mutated(Json emitted, Json judged, Strings rules) {
  emitted_ = emitted == authored() ? Json() : std::move(emitted);
  judged_ = std::move(judged);
  rules_ = std::move(rules);
}

Request Subject::request_for(const Json& object) const {
  return {.object = &object,
          .cluster = cluster_,
          .user = &run_->user,
          .namespace_name = id_.namespace_name,
          .now = run_->now,
          .explain = run_->settings.explain};
}

Request Subject::request_for_pod(const Json& pod) const {
  Request request = request_for(pod);
  if (!workload_->is_bare_pod()) {
    // An operator's account is not known, and must not enjoy the GitOps controller's exemptions.
    static const User kOperator = User::service_account("unknown", "operator");
    request.user = workload_->pod_creator() != nullptr ? workload_->pod_creator() : &kOperator;
    request.workload_kind = id_.kind;
  }
  return request;
}

void Subject::report(Outcome outcome, const Json& object) { add_result(std::move(outcome), object, {}); }

void Subject::report_on_pod(Outcome outcome, const Json& pod) {
  static const std::array<FieldPath, 2> kFromWorkload = {FieldPath{"metadata", "name"}, {"metadata", "namespace"}};
  static const FieldPath kRoot;
  const FieldPath& prefix = contains(kFromWorkload, outcome.path) ? kRoot : workload_->template_path;
  add_result(std::move(outcome), pod, prefix);
}

// Turns a path in `root` into the path in the author's object, whose list elements may be reordered or missing.
FieldPath Subject::locate_in(const Json& authored, const FieldPath& path, const Json& root) {
  FieldPath located;
  const Json* own = &authored;
  const Json* judged = &root;
  for (FieldPath::Step step : path.steps()) {
    judged = &step_into(*judged, step);
    const std::string& name = text_at(*judged, "name");
    if (std::holds_alternative<std::size_t>(step) && !name.empty() && text_at(step_into(*own, step), "name") != name) {
      const auto [list, is_new] = positions_by_name_.try_emplace(own);
      for (std::size_t i = 0; is_new && i < items_of(*own).size(); ++i) {
        list->second.try_emplace(text_at(items_of(*own)[i], "name"), i);
      }
      const auto same = list->second.find(name);
      step = same != list->second.end() ? same->second : items_of(*own).size();
    }
    own = &step_into(*own, step);
    located.push(std::move(step));
  }
  return located;
}

void Subject::add_result(Outcome outcome, const Json& root, const FieldPath& prefix) {
  const Settings& settings = run_->settings;
  const Status status = outcome.finding.status;
  hides_changes_ = hides_changes_ || (outcome.sensitive && outcome.patched && outcome.computed);
  if ((status == Status::pass || status == Status::skip) && !settings.list_passes && !settings.explain) {
    unlisted_.count_unlisted(status);
    return;
  }
  Result result{std::move(outcome.finding), id_, "", source().file, source().line, source().line};
  if (source().values) {
    result.values = *source().values;
  }
  if (!outcome.path.empty()) {
    result.path = concat(prefix.describe(), prefix.empty() ? "" : ".", outcome.path.describe(root));
    result.line = source().line_of(prefix / locate_in(prefix.in(authored()), outcome.path, root));
  }
  const std::size_t place = result.finding.check == Check::scheduling ? scheduling_place_++ : results_.size();
  results_.insert(results_.begin() + static_cast<std::ptrdiff_t>(place), std::move(result));
}

void Subject::hand_over(Judgement& judgement) && {
  const Settings& settings = run_->settings;
  judgement.results.append(std::move(unlisted_));
  for (Result& result : results_) {
    judgement.results.add(std::move(result), settings.enforcement());
  }
  if (nodes) {
    judgement.placements.push_back({id_, std::move(*nodes)});
  }
  if (is_mutated()) {
    const bool shown = settings.diff && !hides_changes_;
    judgement.changes.push_back(
        {id_, std::move(rules_), shown ? diff_objects(authored(), emitted_) : "", hides_changes_});
    if (!settings.audit) {
      document_.value = std::move(emitted_);
    }
  }
  judgement.documents.push_back(std::move(document_));
  judgement.ids.push_back(std::move(id_));
}

}  // namespace rendergate
