#include "engine/document/yaml_reader.h"
#include "engine/kube/api/kinds.h"
#include "plugin/cli/help.h"
#include "plugin/commands/commands.h"
#include "plugin/commands/filter/function_config.h"
#include "plugin/commands/filter/helm_caller.h"
#include "plugin/commands/filter/helm_stream.h"
#include "plugin/commands/filter/resource_list.h"
#include "plugin/commands/gating.h"
#include "plugin/commands/shared_options.h"
#include "plugin/system/ancestry.h"
#include "plugin/system/environment.h"
#include "plugin/system/memory.h"
#include "plugin/system/output.h"

// The commands that Helm and kustomize pipe their objects through.
namespace rendergate {
namespace {

Options post_render_options() {
  return with_judging_options({{"log-file", "FILE", "Write reasons and warnings to FILE, not to standard error."}});
}

std::string start_filter(const Arguments& arguments) {
  if (arguments.has("log-file")) {
    filter::send_standard_error_to(arguments.value("log-file"));
  }
  start_timeout(arguments);
  limit_memory_as_in_sidecar();
  return read_standard_input("<stdin>");
}

// A filter with no options, in a tool that another rendergate started, leaves the judging to that rendergate.
bool is_left_to_parent(const Arguments& arguments) { return arguments.options.empty() && started_by_rendergate(); }

Report judge_piped(Render render, Loader loader, const std::string& default_namespace) {
  require_objects(render, loader.config(), "standard input");
  const Gate& gate = leave_to_exit(loader.take_gate());
  Report report = judge_render(gate, loader.config(), std::move(render), {.default_namespace = default_namespace});
  print_reasons(report);
  return report;
}

// The namespace that Helm installs into. Empty if only the kubeconfig knows.
std::string release_namespace(const Arguments& arguments, const std::optional<wrapper::ToolCall>& helm) {
  if (helm && !helm->namespace_name.empty()) {
    return helm->namespace_name;
  }
  return arguments.has("namespace") ? namespace_option(arguments) : environment_variable("HELM_NAMESPACE");
}

bool takes_default_namespace(const Document& object) {
  return namespace_of(object.value).empty() && !is_known_cluster_scoped(group_kind_of(object.value));
}

// `parsed` holds the documents of `input`, if the caller has read them already.
ExitCode post_render(const Arguments& arguments, std::string input, std::optional<Documents> parsed = std::nullopt) {
  if (is_left_to_parent(arguments)) {
    write_standard_output(input);
    return ExitCode::success;
  }
  const std::optional<wrapper::ToolCall> helm = filter::calling_helm();
  Choices choices = choices_from(arguments, Needs::some_rules);
  choices.helm_kube_version = helm ? helm->kube_version : "";
  const std::string name = release_namespace(arguments, helm);
  Loader loader = load_for_command(arguments, choices, enclosing_repository("."),
                                   {.namespaces = name.empty() ? std::nullopt : std::optional(Strings{name})});
  const TemplateNames templates(input);
  filter::HelmStream stream(parsed ? std::move(*parsed) : read_documents(std::move(input), "<stdin>"), templates);
  Render render{stream.take_objects()};
  if (helm && !helm->diverting_flag.empty() && render.documents.empty()) {
    throw Error(concat("with ", helm->diverting_flag,
                       ", Helm 3 has written its files without passing them on, so they are not judged; redirect "
                       "standard output instead"));
  }
  if (name.empty() && std::ranges::any_of(render.documents, takes_default_namespace)) {
    if (helm && !helm->renders) {
      throw Error(
          "the release's namespace is not known, since Helm takes it from the kubeconfig; give Helm --namespace");
    }
    render.warnings.emplace_back(
        "the release's namespace is not known, so objects that name none were judged in default; pass --namespace");
  }
  Report report = judge_piped(std::move(render), std::move(loader), name.empty() ? "default" : name);
  if (report.judgement.denied()) {
    return ExitCode::denied;
  }
  write_standard_output(stream.output(std::move(report.judgement.documents)));
  return ExitCode::success;
}

ExitCode run_as_function(const Arguments& command_line, Documents input) {
  filter::ResourceList list(std::move(input));
  const Arguments arguments = filter::with_function_config(command_line, list.function_config());
  Judgement judgement{.documents = list.take_objects()};
  if (!is_left_to_parent(arguments)) {
    Loader loader =
        load_for_command(arguments, choices_from(arguments, Needs::some_rules), enclosing_repository("."), {});
    judgement = judge_piped({std::move(judgement.documents)}, std::move(loader), namespace_option(arguments)).judgement;
  }
  const ExitCode exit_code = judgement.denied() ? ExitCode::denied : ExitCode::success;
  write_standard_output(list.output(std::move(judgement)));
  return exit_code;
}

ExitCode run_helm_post_render(const Arguments& arguments) { return post_render(arguments, start_filter(arguments)); }

ExitCode run_kustomize_function(const Arguments& arguments) {
  return run_as_function(arguments, read_documents(start_filter(arguments), "<stdin>"));
}

ExitCode run_filter(const Arguments& arguments) {
  std::string input = start_filter(arguments);
  // A chart that holds a ResourceList must not get to choose the rules.
  if (filter::calling_helm() || filter::is_from_helm_3(input)) {
    return post_render(arguments, std::move(input));
  }
  if (input.empty() && arguments.options.empty()) {
    write_standard_error(overview_help(all_commands()));
    return ExitCode::not_judged;
  }
  Documents documents = read_documents(input, "<stdin>");
  if (filter::is_resource_list(documents)) {
    return run_as_function(arguments, std::move(documents));
  }
  return post_render(arguments, std::move(input), std::move(documents));
}

}  // namespace

Command helm_post_render_command() {
  return {
      .name = "helm post-render",
      .summary = "Gate what Helm rendered, as its post-renderer.",
      .description =
          "It needs a config, policies or cluster facts. Helm 3 runs the binary, and needs no command; Helm 4 runs the "
          "plugin in share/rendergate/helm-plugins. Helm's own --namespace wins over this one.",
      .options = post_render_options(),
      .examples = {{"Gate a release", "helm install web charts/web -n shop --post-renderer rendergate"},
                   {"Pass options",
                    "helm template charts/web --post-renderer rendergate --post-renderer-args --config=gate.yaml"}},
      .run = run_helm_post_render,
  };
}

Command kustomize_function_command() {
  return {
      .name = "kustomize function",
      .summary = "Gate a ResourceList, as a KRM function.",
      .description =
          "A kustomization needs no command: exec: {path: rendergate}. The function's spec may give config, policies, "
          "cluster and namespace. If $RENDERGATE_CONFIG or /etc/rendergate/rendergate.yaml sets the rules, those and "
          "all options are refused.",
      .options = with_judging_options({}),
      .examples = {{"Build a kustomization that lists the function",
                    "kustomize build --enable-alpha-plugins --enable-exec overlays/prod"}},
      .run = run_kustomize_function,
  };
}

Command filter_command() { return {.options = post_render_options(), .run = run_filter}; }

}  // namespace rendergate
