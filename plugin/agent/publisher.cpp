#include "plugin/agent/publisher.h"

#include "engine/kube/object/resource.h"
#include "plugin/agent/reach.h"
#include "plugin/kubeapi/events.h"

namespace rendergate::agent {
namespace {

constexpr service::Metric kVerdicts{"rendergate_verdicts_total", "Verdicts, by Application."};
constexpr service::Metric kBlockingResults{"rendergate_blocking_results_total",
                                           "Results that denied an app, by check."};
constexpr service::Metric kJudgementSeconds{"rendergate_judgement_seconds", "Time to render and judge an app."};

constexpr std::size_t kRecordsAtOnce = 50;
constexpr std::size_t kMaxReportNameBytes = 253;
constexpr const char* kJudgedAtAnnotation = "rendergate/judged-at";

// Null unless exactly one fits.
const Json* application_of(const argocd::SyncCall& call, const Json::array_t& applications) {
  const auto fits = [&](const Json& application) { return call.fits(application); };
  return std::ranges::count_if(applications, fits) == 1 ? &*std::ranges::find_if(applications, fits) : nullptr;
}

kubeapi::Event event_of(const VerdictRecord& record) {
  const std::string revision = record.call.revision.empty() ? "" : concat("Revision ", record.call.revision, ": ");
  kubeapi::Event event{.is_warning = true,
                       .reason = record.verdict == "denied" ? "Denied" : "NotJudged",
                       .message = revision + (record.message.empty() ? "admitted" : record.message),
                       .occasion = std::to_string(record.began)};
  if (record.verdict == "admitted") {
    event.is_warning = !record.message.empty();
    event.reason = event.is_warning ? "AdmittedWithFindings" : "Admitted";
  }
  return event;
}

Json policy_report_of(const VerdictRecord& record, const Json& application, const std::string& name) {
  const Json scope = kubeapi::reference_to(application);
  Json owner = scope;
  owner.erase("namespace");
  Json report{{"apiVersion", "wgpolicyk8s.io/v1alpha2"},
              {"kind", "PolicyReport"},
              {"metadata",
               {{"name", name},
                {"labels", {{"app.kubernetes.io/managed-by", "rendergate"}}},
                {"annotations",
                 {{kJudgedAtAnnotation, std::to_string(record.began)}, {"rendergate/revision", record.call.revision}}},
                {"ownerReferences", Json::array({owner})}}},
              {"scope", scope},
              {"summary", {{"pass", 0}, {"fail", 0}, {"warn", 0}, {"error", 0}, {"skip", 0}}},
              {"results", record.results}};
  set_fields(report["summary"], Json(record.summary));
  if (record.verdict == "error") {
    report["summary"]["error"] = 1;
    report["results"].push_back(
        {{"source", "rendergate"}, {"policy", "render"}, {"result", "error"}, {"message", record.message}});
  }
  return report;
}

// A refusal that would only be repeated is logged. Anything else is thrown, so that the record is tried again.
void logging_final_refusal(service::FailureLog& log, const std::function<void()>& write) {
  try {
    write();
    log.note_success();
  } catch (const kubeapi::Refusal& refusal) {
    if (!refusal.is_final()) {
      throw;
    }
    log.note_failure(refusal.what());
  }
}

}  // namespace

void Publisher::publish_some(Applications& applications) {
  std::vector<fs::path> files = record_files_in(folder_);
  files.resize(std::min(files.size(), kRecordsAtOnce));
  const Json::array_t known = files.empty() ? Json::array_t() : applications.all();
  for (const fs::path& file : files) {
    if (const std::optional<VerdictRecord> record = read_record(file)) {
      publish(*record, known);
    }
    fs::remove_all(file);
  }
}

void Publisher::publish(const VerdictRecord& record, const Json::array_t& applications) {
  const Json* application = application_of(record.call, applications);
  const kubeapi::Event event = event_of(record);
  if (application == nullptr) {
    service::log(concat(record.call.app.empty() ? "release " + record.call.release : record.call.app,
                        ", which is not exactly one Application: ", event.message));
    count(record, "");
    return;
  }
  logging_final_refusal(events_, [&] { kubeapi::record_event(*client_, *application, event); });
  logging_final_refusal(reports_, [&] { write_policy_report(record, *application); });
  service::log(concat(key_of_application(*application), ": ", event.message));
  count(record, key_of_application(*application));
}

void Publisher::write_policy_report(const VerdictRecord& record, const Json& application) const {
  const std::string name(trim(concat("rendergate-", name_of(application)).substr(0, kMaxReportNameBytes), ".-"));
  const std::string path =
      kubeapi::path_of("wgpolicyk8s.io/v1alpha2", "policyreports", namespace_of(application), name);
  Json report = policy_report_of(record, application, name);
  if (const std::optional<Json> stored = client_->find(path)) {
    // Another replica may have published a later verdict.
    if (parse_integer(text_at(annotations_of(*stored), kJudgedAtAnnotation)).value_or(0) > record.began) {
      return;
    }
    report["metadata"]["resourceVersion"] = field(*stored, "metadata", "resourceVersion");
  } else if (!client_->find("/apis/wgpolicyk8s.io/v1alpha2")) {
    return;
  }
  client_->apply(path, report);
}

void Publisher::count(const VerdictRecord& record, const std::string& app) {
  metrics_->count(kVerdicts, {{"app", app}, {"verdict", record.verdict}});
  for (const auto& [check, results] : record.blocking) {
    metrics_->count(kBlockingResults, {{"check", check}}, static_cast<double>(results));
  }
  metrics_->observe_seconds(kJudgementSeconds, record.seconds);
  if (!app.empty()) {
    counted_apps_.insert(app);
  }
}

void Publisher::forget_all_but(const Json::array_t& applications) {
  std::set<std::string> deleted = counted_apps_;
  for (const Json& application : applications) {
    deleted.erase(key_of_application(application));
  }
  for (const std::string& app : deleted) {
    metrics_->forget({{"app", app}});
    counted_apps_.erase(app);
  }
}

}  // namespace rendergate::agent
