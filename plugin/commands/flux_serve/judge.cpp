#include "plugin/commands/flux_serve/judge.h"

#include "engine/document/yaml_writer.h"
#include "plugin/commands/flux_push/artifact.h"
#include "plugin/commands/flux_push/gated_build.h"
#include "plugin/gitops/flux/gated_artifact.h"
#include "plugin/gitops/flux/references.h"
#include "plugin/gitops/flux/source_copy.h"
#include "plugin/system/process.h"

namespace rendergate::flux::serve {
namespace {

void require_usable_source(const Request& request, const JudgeSetup& setup) {
  const Document artifact = as_document(request.artifact);
  const Cursor reference = Cursor(artifact)["spec"]["sourceRef"];
  reference["kind"].choice({"GitRepository", "OCIRepository", "Bucket", "ExternalArtifact"});
  const SourceName name = SourceName::of(reference, request.artifact);
  if (setup.refuses_cross_namespace_references) {
    require_same_namespace(name, request.artifact);
  }
  if (is_gated_artifact(request.source)) {
    reference.fail("names an artifact that is gated itself");
  }
  if (!field(request.source, "status", "artifact").is_object()) {
    throw Error(name.title() + (request.source.is_null() ? " does not exist" : " has no artifact yet"));
  }
}

Document only_consumer_of(const Request& request) {
  if (request.consumers.empty()) {
    throw Error("no Kustomization has this artifact as its sourceRef");
  }
  if (request.consumers.size() > 1) {
    throw Error(concat(title_of(request.consumers[0]), " and ", title_of(request.consumers[1]),
                       " both have this artifact as their sourceRef; give each its own"));
  }
  return as_document(request.consumers.front());
}

// Lays the build out for the Kustomization as it stands: at its path, and with its components doing nothing.
void write_tree(const fs::path& root, const StringMap& files, const Document& consumer) {
  const Cursor spec = Cursor(consumer)["spec"];
  const auto write = [&](const std::string& folder, const std::string& name, std::string_view text) {
    fs::create_directories(root / path_in_source(folder));
    write_file(root / path_in_source(folder) / name, text);
  };
  for (const std::string& component : spec["components"].texts()) {
    write(
        concat(spec["path"].text(), '/', component), "kustomization.yaml",
        to_yaml(
            {{"apiVersion", "kustomize.config.k8s.io/v1alpha1"}, {"kind", "Component"}, {"resources", Json::array()}}));
  }
  for (const auto& [name, text] : files) {
    write(spec["path"].text(), name, text);
  }
}

// One of the objects that only one side has.
std::optional<Json> first_difference(const Documents& one, const Documents& other) {
  std::map<Json, int> balance;
  std::ranges::for_each(one, [&](const Document& each) { ++balance[each.value]; });
  std::ranges::for_each(other, [&](const Document& each) { --balance[each.value]; });
  const auto odd = std::ranges::find_if(balance, [](const auto& entry) { return entry.second != 0; });
  return odd == balance.end() ? std::nullopt : std::optional<Json>(std::in_place, odd->first);
}

// kustomize-controller builds the served files with the Kustomization's own fields, which must then change nothing.
void require_unchanged_by_flux(const Documents& judged, const Document& consumer, const BuildSetting& served,
                               const Loader& loader) {
  Document plain = consumer;
  Strings fields;
  for (const std::string_view name : transforming_fields()) {
    if (field(consumer.value, "spec").contains(name)) {
      fields.emplace_back(name);
      plain.value["spec"].erase(name);
    }
  }
  if (fields.empty()) {
    return;
  }
  std::string problem;
  try {
    const Documents applied = build_ungated(consumer, served, loader);
    // kustomize drops some empty fields whatever it is told, which is no change.
    if (!first_difference(applied, judged)) {
      return;
    }
    const std::optional<Json> changed = first_difference(applied, build_ungated(plain, served, loader));
    if (!changed) {
      return;
    }
    problem = "change " + ResourceId::of(*changed, namespace_of(*changed)).to_string();
  } catch (const Error& failure) {
    problem =
        concat("fail (",
               replace_all(replace_all(failure.what(), served.root.string(), "."), shown_path(served.root), "."), ')');
  }
  throw Error(concat("Flux would apply the ", join(fields, ", "), " of ", title_of(consumer.value),
                     " again after the gate, and ", problem,
                     "; move what cannot be applied twice to this artifact's annotation ", kBuildAnnotation));
}

// The same files always give the same bytes.
std::string archive_of(const fs::path& root) {
  Strings arguments{"--sort=name",        "--mtime=@0", "--owner=0", "--group=0", "--numeric-owner",
                    "--mode=u=rwX,go=rX", "-cf",        "-",         "--"};
  for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(root), fs::directory_iterator())) {
    arguments.push_back(entry.filename().string());
  }
  std::string files = run_program({.program = "tar", .arguments = arguments, .folder = root}).take_output("tar");
  return run_program({.program = "gzip", .arguments = {"-nc"}, .input = std::move(files)}).take_output("gzip");
}

Outcome build_and_store(const Request& request, const JudgeSetup& setup, ClusterReader& cluster) {
  require_usable_source(request, setup);
  const Document consumer = only_consumer_of(request);
  const Sources sources(setup.sources);
  BuildSetting setting{.root = cluster.download(request.source),
                       .sources = sources,
                       .live = &cluster,
                       .refuses_cross_namespace_references = setup.refuses_cross_namespace_references};
  const Loader loader = setup.load_rules(consumer.value);
  const Report report = gate_kustomization(with_build_annotation(consumer, request.artifact), setting, loader);
  if (report.judgement.denied()) {
    const std::string reasons = argocd_denial(report);
    return refusal_code(report.judgement) == ExitCode::denied
               ? Outcome{Verdict::denied, reasons}
               : Outcome{Verdict::not_judged,
                         "a HelmRelease could not be judged." + reasons.substr(reasons.find('\n'))};
  }
  const TemporaryFolder tree;
  StringMap files = artifact_files(report.judgement.documents, setting.root);
  // Flux then sees each admitted revision as new, and reports on it, even if no object has changed.
  files["revision.txt"] = text_at(request.source, "status", "artifact", "revision") + '\n';
  write_tree(tree.path(), files, consumer);
  setting.root = tree.path();
  require_unchanged_by_flux(report.judgement.documents, consumer, setting, loader);
  const std::string archive = archive_of(tree.path());
  return {Verdict::admitted, text_reasons(report, {}), setup.storage.keep(key_of(request.artifact), archive),
          std::ssize(archive)};
}

}  // namespace

Outcome judge(const Request& request, const JudgeSetup& setup) {
  const std::string& home = namespace_of(request.artifact);
  ClusterReader cluster(setup.connect,
                        setup.refuses_cross_namespace_references && home != setup.flux_namespace ? home : "");
  Outcome outcome;
  try {
    outcome = build_and_store(request, setup, cluster);
  } catch (const Unevaluated& problem) {
    outcome.message = concat(problem.what(), problem.way_out().empty() ? "" : "; ", problem.way_out());
  } catch (const std::runtime_error& failure) {
    outcome.message = failure.what();
  }
  outcome.message = cluster.without_scratch_paths(std::move(outcome.message));
  outcome.looked_up = cluster.looked_up();
  return outcome;
}

}  // namespace rendergate::flux::serve
