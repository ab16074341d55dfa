#include "engine/document/yaml_reader.h"
#include "engine/kube/object/resource.h"
#include "plugin/agent/verdict_record.h"
#include "plugin/commands/at_sync.h"
#include "plugin/commands/commands.h"
#include "plugin/commands/gating.h"
#include "plugin/commands/wrapper/real_tool.h"
#include "plugin/commands/wrapper/tool_call.h"
#include "plugin/render/helm.h"
#include "plugin/system/ancestry.h"
#include "plugin/system/environment.h"
#include "plugin/system/output.h"
#include "plugin/system/process.h"

// What the binary does when it is started as helm or kustomize.
namespace rendergate {
namespace {

using wrapper::ToolCall;

std::string namespace_to_judge_in(const std::string& tool, const ToolCall& call, const argocd::App& app) {
  if (!call.namespace_name.empty()) {
    return call.namespace_name;
  }
  const std::string helms = tool == "helm" ? environment_variable("HELM_NAMESPACE") : "";
  return helms.empty() ? app.destination_namespace() : helms;
}

Documents read_tool_output(const std::string& tool, const ToolCall& call, std::string output) {
  if (tool == "helm") {
    return read_helm_output(std::move(output), call.path);
  }
  Documents documents = unwrap_lists(read_documents(std::move(output), "the output of kustomize build"));
  // Lines of the output mean nothing to the app's author, and neither does the path of Argo CD's checkout.
  const std::string source_path = environment_variable("ARGOCD_APP_SOURCE_PATH");
  for (Document& document : documents) {
    document.source = Source{.file = source_path.empty() ? call.path : source_path};
  }
  return documents;
}

// An app's own .argocd-source.yaml can give it another app's release name and namespace, and so that app's profile.
bool may_be_renamed_by_app(const fs::path& chart) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(chart, unreadable)) {
    if (entry.path().filename().string().starts_with(".argocd-source")) {
      const std::string text =
          ascii_lower(to_json_text(read_value(read_file(entry.path(), entry.path().string()), entry.path().string())));
      if (has_substring(text, "\"releasename\":") || has_substring(text, "\"namespace\":")) {
        return true;
      }
    }
  }
  return false;
}

// Helm is not told the revision. Argo CD checks a commit out detached, and unpacks a remote chart outside any checkout.
std::string revision_of_chart(const fs::path& chart) {
  const fs::path head = enclosing_repository(chart).root / ".git/HEAD";
  const fs::path description = chart / "Chart.yaml";
  try {
    return fs::exists(head) ? std::string(trim(read_file(head, head.string())))
                            : text_at(read_value(read_file(description, "Chart.yaml"), "Chart.yaml"), "version");
  } catch (const std::runtime_error&) {
    return "";
  }
}

argocd::SyncCall sync_call_of(const ToolCall& call) {
  argocd::SyncCall told = argocd::SyncCall::from_environment();
  if (told.app.empty() && !may_be_renamed_by_app(call.path)) {
    told.release = call.release_name;
    told.destination_namespace = call.namespace_name;
    told.revision = agent::has_agent() ? revision_of_chart(call.path) : "";
  }
  return told;
}

int gate_tool(const std::string& tool, const ToolCall& call, const Invocation& real, const argocd::SyncCall& told,
              const agent::VerdictRecorder& recorder) {
  if (!call.diverting_flag.empty()) {
    throw Error(concat(tool, ' ', call.diverting_flag,
                       " would write manifests that the gate has not judged; redirect standard output instead"));
  }
  std::error_code ignored;
  const argocd::App app(environment_variable, fs::is_directory(call.path, ignored) ? call.path : ".");
  const Choices choices{.needs = Needs::operator_config, .helm_kube_version = call.kube_version};
  const Config written = load_config_under_argocd(choices, app, "repo-server");
  const Repository repository = environment_variable("ARGOCD_APP_SOURCE_REPO_URL").empty()
                                    ? Repository{.distrust = tool + " is not told which repository it renders"}
                                    : app.repository(written.trusted_repositories);
  // The rules are read before the tool runs, since the config's mount may be swapped while it does.
  const GateAtSync gate(choices, written, repository, told);

  Completion completion = run_program(real);
  if (completion.status != 0) {
    // Argo CD reads these, for example to learn that a chart's dependencies must be built.
    write_standard_error(completion.errors);
    return completion.status;
  }
  Report report =
      gate.judge({read_tool_output(tool, call, std::move(completion.output))}, namespace_to_judge_in(tool, call, app));
  recorder.record(told, report);
  return static_cast<int>(answer_argocd(std::move(report), completion.errors));
}

}  // namespace

int run_as_tool(const std::string& tool, const Strings& arguments) {
  const agent::VerdictRecorder recorder;
  std::optional<argocd::SyncCall> told;
  try {
    const fs::path real = wrapper::find_real_tool(tool);
    const ToolCall call = wrapper::read_tool_call(tool, arguments);
    if (!call.renders || started_by_rendergate()) {
      wrapper::become(real, arguments);
    }
    start_watchdog();
    told = sync_call_of(call);
    return gate_tool(tool, call, {.program = real.string(), .arguments = arguments, .stands_in = true}, *told,
                     recorder);
  } catch (const std::exception& error) {
    if (told) {
      recorder.record_failure(*told, error.what());
    }
    write_standard_error(argocd_failure(error.what()));
    return static_cast<int>(ExitCode::not_judged);
  }
}

}  // namespace rendergate
