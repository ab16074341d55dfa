#include "plugin/commands/judge_path.h"

#include <mutex>

#include "engine/kube/pod/owned_pods.h"
#include "plugin/commands/gating.h"
#include "plugin/commands/shared_options.h"
#include "plugin/discover/roots.h"
#include "plugin/render/api_versions.h"
#include "plugin/render/renderers.h"
#include "plugin/system/memory.h"

namespace rendergate {
namespace {

RenderOptions render_options_from(const Arguments& arguments, const Config& config, const GivenFacts& facts,
                                  RenderCache* cache) {
  const Strings value_files = arguments.values("values");
  return {.kustomize = {.build_options = config.kustomize_build_options, .cache = cache},
          .helm = {.release_name = arguments.value("release-name"),
                   .namespace_name = namespace_option(arguments),
                   .kube_version = config.kube_version,
                   .api_versions = served_api_versions(facts, config.kube_version),
                   .value_files = {value_files.begin(), value_files.end()},
                   .assignments = arguments.values("set"),
                   .files_are_confined = true,
                   .cache = cache},
          .directory = {.recurse = !arguments.has("no-recurse")},
          .boundary = path_operand(arguments) == "-" ? Boundary() : Boundary::of_checkout(path_operand(arguments))};
}

Render render_operand(const Arguments& arguments, const Config& config, const RenderOptions& options) {
  const std::string path = path_operand(arguments);
  Render render = render_path(path, options);
  // Only in a scan. Anywhere else an author could hide a Pod by giving it an owner.
  if (path == "-" && arguments.value("format") == "policyreport") {
    drop_owned_pods(render.documents);
  }
  require_objects(render, config, path == "-" ? "standard input" : path);
  return render;
}

JudgedPath judge_one_app(const Arguments& arguments, const Choices& choices, Config written, const SharedWork& shared) {
  const std::string path = path_operand(arguments);
  AppTraits traits{.paths = path == "-" ? std::nullopt : std::optional(Strings{name_in_checkout(path)})};
  if (arguments.has("namespace")) {
    traits.namespaces = Strings{namespace_option(arguments)};
  }
  Loader loader(choices, with_matching_profile(std::move(written), traits), enclosing_repository(path));
  const Config& config = loader.config();
  const RenderOptions options = render_options_from(arguments, config, loader.facts(), shared.renders);
  Gate gate = loader.take_gate();
  Render render = render_operand(arguments, config, options);
  const Surroundings surroundings{.default_namespace = options.helm.namespace_name};
  const Documents previous = shared.old_objects != nullptr
                                 ? shared.old_objects->updated_by(render.documents, "", surroundings.default_namespace)
                                 : Documents();
  JudgedPath judged{judge_render(gate, config, std::move(render), surroundings, previous)};
  if (shared.keeps_objects) {
    judged.applied.emplace_back().take_objects(judged.report.judgement);
  } else {
    // With no base to compare, no other gate follows. Freeing a large cluster's facts takes a quarter of the run.
    leave_to_exit(std::move(gate));
  }
  return judged;
}

// The rules of a config's profiles, each read when the first app needs it.
class ProfileLibrary {
 public:
  // The arguments must outlive it.
  ProfileLibrary(const Choices& choices, const Config& written, const Repository& repository, RenderCache* renders)
      : choices_(choices), written_(written), repository_(repository), renders_(renders) {}

  const follow::ProfileRules* rules_for(const AppTraits& app) {
    const Profile* profile = choose_profile(written_.profiles, app).profile;
    if (profile == nullptr) {
      return nullptr;
    }
    const std::scoped_lock lock(mutex_);
    if (!rules_.contains(profile->name)) {
      const Loader& loader = loaders_.emplace_back(choices_, with_profile(written_, *profile), repository_);
      RenderSettings render = loader.config().render_settings();
      render.cache = renders_;
      rules_.try_emplace(profile->name, follow::ProfileRules{profile->name, loader.config().settings, render,
                                                             loader.facts(), [&loader](Documents deployed) {
                                                               return loader.gate(std::move(deployed));
                                                             }});
    }
    return &rules_.at(profile->name);
  }

  // What loading found worth a warning, each once.
  Strings warnings(const Config& plain) const {
    std::set<std::string> all(plain.warnings.begin(), plain.warnings.end());
    for (const Loader& loader : loaders_) {
      all.insert(loader.config().warnings.begin(), loader.config().warnings.end());
    }
    return {all.begin(), all.end()};
  }

 private:
  const Choices& choices_;
  const Config& written_;
  const Repository& repository_;
  RenderCache* renders_;
  std::mutex mutex_;
  std::deque<Loader> loaders_;
  std::map<std::string, follow::ProfileRules> rules_;
};

std::vector<follow::Input> find_inputs(const Arguments& arguments, const Config& config, const follow::Setup& setup) {
  const std::string path = path_operand(arguments);
  if (arguments.has("discover")) {
    std::vector<follow::Input> inputs = discover::find_roots(discover::scan(path), setup);
    if (inputs.empty()) {
      throw Error(
          concat(path, ": there is no Argo CD or Flux declaration, kustomization or chart in this folder or below it"));
    }
    return inputs;
  }
  RenderOptions options = render_options_from(arguments, config, setup.facts, setup.render.cache);
  options.helm.sources = options.kustomize.sources = &setup.sources;
  std::vector<follow::Input> inputs;
  inputs.push_back({render_operand(arguments, config, options), options.helm.namespace_name, name_in_checkout(path)});
  return inputs;
}

JudgedPath judge_many_apps(const Arguments& arguments, const Choices& choices, const Config& written,
                           const SharedWork& shared) {
  const Repository repository = enclosing_repository(path_operand(arguments));
  const Loader loader(choices, written, repository);
  const Config& config = loader.config();
  const Sources sources(source_options_from(arguments, path_operand(arguments)));
  ProfileLibrary profiles(choices, written, repository, shared.renders);
  follow::Setup setup{.settings = config.settings,
                      .render = config.render_settings(),
                      .sources = sources,
                      .facts = loader.facts(),
                      .exception_namespace = config.exception_namespace,
                      .make_gate = [&](Documents deployed) { return loader.gate(std::move(deployed)); },
                      .now = config.now,
                      .app_patterns = arguments.values("app"),
                      .old_objects = shared.old_objects,
                      .keeps_objects = shared.keeps_objects};
  setup.render.cache = shared.renders;
  if (!written.profiles.empty()) {
    setup.profile_for = [&](const AppTraits& app) { return profiles.rules_for(app); };
  }
  follow::Findings found = follow::judge_repository(find_inputs(arguments, config, setup), setup);
  add_render_warnings(profiles.warnings(config), config.settings, found.judgement);
  for (AppReport& app : found.apps) {
    app.profile = config.profile.empty() ? app.profile : config.profile;
  }
  return {{std::move(found.judgement), std::move(found.apps), found.resource_count, config.settings.audit},
          std::move(found.applied)};
}

}  // namespace

std::string path_operand(const Arguments& arguments) {
  return arguments.operands.empty() ? "." : arguments.operands.front();
}

JudgedPath judge_path(const Arguments& arguments, const Choices& choices, Config config, const SharedWork& shared) {
  return judges_many_apps(arguments) ? judge_many_apps(arguments, choices, config, shared)
                                     : judge_one_app(arguments, choices, std::move(config), shared);
}

}  // namespace rendergate
