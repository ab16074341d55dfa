#include "plugin/commands/at_sync.h"

#include "engine/base/error.h"
#include "engine/sync/order/schedule.h"
#include "engine/sync/sync.h"
#include "plugin/commands/gating.h"
#include "plugin/gitops/argocd/application.h"
#include "plugin/system/memory.h"

namespace rendergate {
namespace {

// Nothing unless exactly one Application fits.
std::optional<Document> find_application(const Documents& facts, const argocd::SyncCall& call) {
  std::optional<Document> found;
  for (const Document& fact : facts) {
    if (!call.fits(fact.value)) {
      continue;
    }
    if (found && (found->value != fact.value)) {
      return std::nullopt;
    }
    found = fact;
  }
  return found;
}

std::optional<Strings> if_told(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(Strings{text});
}

std::vector<const Json*> secrets_among(const Documents& facts) {
  std::vector<const Json*> secrets;
  for (const Document& fact : facts) {
    if (kind_of(fact.value) == "Secret") {
      secrets.push_back(&fact.value);
    }
  }
  return secrets;
}

}  // namespace

GateAtSync::GateAtSync(const Choices& choices, const Config& written, const Repository& repository,
                       const argocd::SyncCall& call)
    : loader_(choices, written, repository),
      application_(find_application(loader_.facts().documents, call)),
      app_name_(application_ ? name_of(application_->value) : call.app.substr(call.app.find('_') + 1)) {
  const AppTraits traits =
      application_ ? traits_of(application_->value, local_cluster_names(), secrets_among(loader_.facts().documents))
                   : AppTraits{std::nullopt, if_told(call.project), if_told(app_name_),
                               if_told(call.destination_namespace), if_told(call.path)};
  const ProfileChoice choice = choose_profile(written.profiles, traits);
  if (!choice.open_key.empty()) {
    throw Error(concat(
        "no profile can be chosen for ", app_name_.empty() ? "the release " + call.release : "the app " + app_name_,
        ": ", quote(choice.profile->name), " matches ", choice.open_key,
        ", which only its Application tells; add that to the config's cluster facts, as rendergate snapshot does"));
  }
  if (choice.profile != nullptr) {
    loader_ = Loader(choices, with_profile(written, *choice.profile), repository);
    if (!application_) {
      application_ = find_application(loader_.facts().documents, call);
    }
  }
  gate_ = &leave_to_exit(loader_.take_gate());
}

Report GateAtSync::judge(Render render, const std::string& default_namespace) const {
  const Surroundings surroundings{.default_namespace = default_namespace};
  Report report = application_ ? judge_as_application(std::move(render), surroundings)
                               : judge_render(*gate_, config(), std::move(render), surroundings);
  report.judgement.results.decide_again(config().settings.enforcement(app_name_));
  return report;
}

Report GateAtSync::judge_as_application(Render render, Surroundings surroundings) const {
  surroundings.sync = sync_options_of(application_->value);
  Cluster known = Cluster::above(gate_->cluster());
  if (Json managed = argocd::managed_namespace_of(Cursor(*application_)["spec"]); !managed.is_null()) {
    known.add(std::move(managed));
    surroundings.neighbours = &known;
  }
  // What Argo CD never sends is not judged. It stays in the output, or a live object of its name would be pruned.
  Documents unsent;
  std::ranges::copy_if(render.documents, std::back_inserter(unsent),
                       [](const Document& document) { return !sync::annotated_step_of(document.value); });
  sync::Sent sent = sync::sent_part_of(*application_, render.documents);
  render.documents = std::move(sent.objects);

  Report report = judge_render(*gate_, config(), std::move(render), surroundings);
  Judgement& judgement = report.judgement;
  const Enforcement enforcement = config().settings.enforcement(app_name_);
  for (Result& warning : sent.warnings) {
    judgement.results.add(std::move(warning), enforcement);
  }
  judgement.results.append(sync::refusals_of(*application_, judgement.documents, gate_->cluster(), enforcement));
  std::ranges::move(unsent, std::back_inserter(judgement.documents));
  return report;
}

}  // namespace rendergate
