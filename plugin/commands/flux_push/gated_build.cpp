#include "plugin/commands/flux_push/gated_build.h"

#include <deque>
#include <set>

#include "engine/kube/object/hooks.h"
#include "engine/sync/sync.h"
#include "plugin/commands/flux_push/post_renderer.h"
#include "plugin/commands/flux_push/safeguards.h"
#include "plugin/gitops/flux/source_resolver.h"

namespace rendergate::flux {
namespace {

constexpr int kDeepestRelease = 32;

bool is_release_object(const Json& object) {
  return group_kind_of(object) == GroupKind{"helm.toolkit.fluxcd.io", "HelmRelease"};
}

// The Kustomization that applies the artifact sets these labels to its own name and namespace.
void remove_owner_labels(Document& document) {
  Json& metadata = ensure_field(document.value, "metadata");
  Json& labels = ensure_field(metadata, "labels");
  labels.erase("kustomize.toolkit.fluxcd.io/name");
  labels.erase("kustomize.toolkit.fluxcd.io/namespace");
  if (labels.empty()) {
    metadata.erase("labels");
  }
}

// What one controller applies in one go.
struct Batch {
  Documents documents;
  std::string user;
  std::string default_namespace;
  int depth = 0;
  SyncOptions sync;
};

// Renders among the facts and the objects beside the Kustomization.
class Builder {
 public:
  Builder(const BuildSetting& setting, const Loader& loader) : setting_(setting), config_(loader.config()) {
    for (const Document& document : setting.beside) {
      given_.add(document.value, "flux-system");
    }
    loader.facts().lend_to(given_);
    behaviour_ = behaviour_of(given_, config_.flux_version);
    behaviour_.refuses_cross_namespace_references = setting.refuses_cross_namespace_references;
  }

  const Cluster& given() const { return given_; }
  const Behaviour& behaviour() const { return behaviour_; }

  Environment environment_among(const Cluster& known) const {
    return {.known = known,
            .sources = setting_.sources,
            .settings = config_.render_settings(),
            .behaviour = behaviour_,
            .live = setting_.live};
  }

  Render build(const Document& kustomization) const {
    Environment environment = environment_among(given_);
    environment.needs_real_values = true;
    SourceTree tree{setting_.root, std::string(kIgnoreNothing)};
    if (setting_.live == nullptr) {
      // The values are fixed in the artifact, so an optional source that the cluster may hold cannot be passed over.
      environment.optional = config_.settings.cluster_complete ? IfAbsent::go_on : IfAbsent::wait;
      const Cursor reference = Cursor(kustomization)["spec"]["sourceRef"];
      const std::optional<Document> source =
          reference.present() ? find_source(SourceName::of(reference, kustomization.value), environment) : std::nullopt;
      tree.ignore = source ? text_at(source->value, "spec", "ignore") : "";
    }
    Render render = build_kustomization(kustomization, tree, environment);
    render.documents = unwrap_lists(std::move(render.documents));
    return render;
  }

 private:
  const BuildSetting& setting_;
  const Config& config_;
  Cluster given_{config_.settings.kube_version, config_.settings.cluster_complete};
  Behaviour behaviour_;
};

class GatedBuild {
 public:
  GatedBuild(const BuildSetting& setting, const Loader& loader)
      : builder_(setting, loader),
        config_(loader.config()),
        gate_(loader.gate()),
        report_{.audit = config_.settings.audit, .profile = config_.profile} {}

  Report run(const Document& kustomization) && {
    Documents documents = build(kustomization);
    const auto protect = [&](Documents& all) {
      for (Document& document : all) {
        require_real_values(document);
        if (field(kustomization.value, "spec", "postBuild").is_object()) {
          prevent_second_substitution(document);
        }
      }
    };
    protect(documents);
    documents = gate_build(std::move(documents), kustomization);
    append_documents(documents, std::move(generated_));
    // Mutations and post-renderer patches may have added text that needs the same protection.
    protect(documents);
    std::ranges::for_each(documents, remove_owner_labels);
    report_.judgement.documents = std::move(documents);
    std::erase(report_.judgement.opaque_kinds, "HelmRelease");
    return std::move(report_);
  }

 private:
  Documents build(const Document& kustomization) {
    Render render = builder_.build(kustomization);
    if (render.documents.empty()) {
      throw Error(concat(kustomization.source.describe(), ": the build of Kustomization ", name_of(kustomization.value),
                         " holds no objects, so Flux would prune them all"));
    }
    warn(kustomization, render.warnings);
    return std::move(render.documents);
  }

  // What Flux leaves alone today it may apply later, so that is judged too. It comes last, as no fact for the rest.
  Documents gate_build(Documents built, const Document& kustomization) {
    Batch applied{.user = applying_user(kustomization.value, config_.settings),
                  .default_namespace = "default",
                  .sync = sync_options_of(kustomization.value)};
    Batch left_alone = applied;
    left_alone.depth = 1;
    for (Document& document : built) {
      (is_left_alone(document.value, gate_.cluster()) ? left_alone : applied).documents.push_back(std::move(document));
    }
    Documents documents = gate(applied);
    if (!left_alone.documents.empty()) {
      append_documents(documents, gate(left_alone));
    }
    report_.judgement.results.append(
        sync::refusals_of(kustomization, documents, gate_.cluster(), config_.settings.enforcement()));
    return documents;
  }

  // Gives the documents in their order and as they are to be applied, then those that rules generate.
  Documents gate(const Batch& batch) {
    Surroundings surroundings{.default_namespace = batch.default_namespace,
                              .user = batch.user,
                              .neighbours = &neighbours_,
                              .with_policy_warnings = batch.depth == 0};
    surroundings.sync = batch.sync;
    Judgement judgement = gate_.judge(batch.documents, {}, config_.now, surroundings);
    Documents documents = std::move(judgement.documents);
    report_.judgement.absorb(judgement);
    report_.resource_count += documents.size();
    for (const Document& document : documents) {
      const Json& object = applied_.emplace_back(placed(document, batch).value);
      known_.add_borrowed(object, namespace_of(object));
      if (exists_when_pods_start(object)) {
        neighbours_.add_borrowed(object, namespace_of(object));
      }
    }
    for (Document& document : documents) {
      if (is_release_object(document.value)) {
        expand(document, batch);
      }
    }
    for (std::size_t i = 0; i < batch.documents.size(); ++i) {
      if (has_sops_metadata(batch.documents[i].value) && documents[i].value != batch.documents[i].value) {
        refuse_encrypted(placed(documents[i], batch));
      }
    }
    return documents;
  }

  Document placed(Document document, const Batch& batch) const {
    if (std::string name = known_.namespace_for(document.value, batch.default_namespace); !name.empty()) {
      ensure_field(document.value, "metadata", "namespace") = std::move(name);
    }
    return document;
  }

  void expand(Document& release, const Batch& parent) {
    Document named = placed(release, parent);
    if (parent.depth >= kDeepestRelease) {
      // This ends the run. An Error would block only this release, and charts that each hold two would go on doubling.
      throw std::runtime_error(concat(title_of(named.value),
                                      " is over the app nesting limit: HelmReleases are nested more than ",
                                      kDeepestRelease, " deep"));
    }
    try {
      if (gate_chart(named, parent.depth + 1)) {
        release.value["spec"] = std::move(named.value["spec"]);
      }
    } catch (const Unevaluated& problem) {
      block(named, {.status = Status::unevaluated, .message = problem.what(), .hint = problem.way_out()});
    } catch (const Error& problem) {
      block(named, {.status = Status::error, .message = problem.what()});
    }
  }

  Render render_chart(const Document& release) const {
    Render render = render_helm_release(release, builder_.environment_among(known_));
    render.documents = unwrap_lists(std::move(render.documents));
    return render;
  }

  // Judges the release's chart. Gives whether its mutations were added to `release` as a post-renderer.
  bool gate_chart(Document& release, int depth) {
    Render render = render_chart(release);
    warn(release, render.warnings);
    const Batch batch{std::move(render.documents), applying_user(release.value, config_.settings),
                      release_namespace(release.value), depth, sync_options_under(builder_.behaviour(), release.value)};
    Documents mutated = gate(batch);
    // A post-renderer cannot add objects, so generated ones are published beside the release.
    for (std::size_t i = batch.documents.size(); i < mutated.size(); ++i) {
      generated_.push_back(placed(mutated[i], batch));
    }
    mutated.resize(batch.documents.size());

    Json::array_t patches;
    for (std::size_t i = 0; i < mutated.size(); ++i) {
      Json::array_t more = post_renderer_patches(batch.documents[i].value, mutated[i].value);
      std::ranges::move(more, std::back_inserter(patches));
    }
    if (patches.empty()) {
      return false;
    }
    if (has_substring(to_json_text(patches), kEncryptedPlaceholder)) {
      throw Unevaluated("a mutation of its chart copies a value that is SOPS-encrypted",
                        "give that value in the clear, or exclude the object from the mutation");
    }
    if (has_substring(to_json_text(patches), kRevisionPlaceholder)) {
      throw Unevaluated(
          "a mutation of its chart copies the chart's version, to which Flux adds a digest that is not known",
          "exclude the object from the mutation");
    }
    const Document unpatched = release;
    ensure_list(ensure_field(release.value, "spec", "postRenderers"))
        .push_back({{"kustomize", {{"patches", patches}}}});
    const Documents patched = render_chart(release).documents;
    const Document* unmet = first_unmet(mutated, patched, batch.documents, batch.documents);
    if (unmet != nullptr) {
      unmet = first_unmet(mutated, patched, batch.documents, render_chart(unpatched).documents);
    }
    if (unmet != nullptr) {
      throw Unevaluated(concat("a post-renderer does not give ", kind_of(unmet->value), ' ', name_of(unmet->value),
                               " the form that was judged"),
                        "make the change through the chart's values, or exclude the object from the mutation");
    }
    return true;
  }

  void warn(const Document& document, const Strings& warnings) {
    for (const std::string& warning : warnings) {
      report_.judgement.results.add(
          result_about(document, {.status = Status::warn, .check = Check::render, .message = warning}),
          config_.settings.enforcement());
    }
  }

  void block(const Document& document, Finding finding, Check check = Check::render) {
    finding.severity = Severity::fatal;
    finding.check = check;
    report_.judgement.results.add(result_about(document, std::move(finding)), config_.settings.enforcement());
  }

  void refuse_encrypted(const Document& document) {
    const ResourceId id = ResourceId::of(document.value, namespace_of(document.value));
    const auto change = std::ranges::find(report_.judgement.changes, id, &Change::resource);
    const std::string cause =
        change != report_.judgement.changes.end() ? join(change->rules, ", ") : "a mutation of its chart";
    block(document,
          {.status = Status::fail,
           .rule = "encrypted",
           .message = concat(cause, " would change this SOPS-encrypted object, which cannot be done without its key"),
           .hint = "make the change in the encrypted file, or exclude the object from the rule"},
          Check::mutation);
  }

  Builder builder_;
  const Config& config_;
  Gate gate_;
  Cluster known_ = Cluster::above(builder_.given());
  std::deque<Json> applied_;
  Cluster neighbours_ = Cluster::above(gate_.cluster());
  Documents generated_;
  Report report_;
};

}  // namespace

Report gate_kustomization(const Document& kustomization, const BuildSetting& setting, const Loader& loader) {
  Report report = GatedBuild(setting, loader).run(kustomization);
  const Config& config = loader.config();
  add_render_warnings(config.warnings, config.settings, report.judgement);
  report.judgement.results.decide_again(config.settings.enforcement(name_of(kustomization.value)));
  return report;
}

Documents build_ungated(const Document& kustomization, const BuildSetting& setting, const Loader& loader) {
  Documents documents = Builder(setting, loader).build(kustomization).documents;
  std::ranges::for_each(documents, remove_owner_labels);
  return documents;
}

ExitCode refusal_code(const Judgement& judgement) {
  const bool judged = std::ranges::any_of(judgement.results, [](const Result& result) {
    return result.blocking && (result.finding.check != Check::render || result.finding.status == Status::warn);
  });
  return judged ? ExitCode::denied : ExitCode::not_judged;
}

}  // namespace rendergate::flux
