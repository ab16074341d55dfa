#include "engine/document/yaml_writer.h"
#include "plugin/commands/commands.h"
#include "plugin/commands/gating.h"
#include "plugin/commands/judge_path.h"
#include "plugin/commands/shared_options.h"
#include "plugin/system/memory.h"
#include "plugin/system/output.h"

namespace rendergate {
namespace {

std::string to_json_list(const Documents& documents) {
  Json list{{"apiVersion", "v1"}, {"kind", "List"}, {"items", Json::array()}};
  Json& items = list["items"];
  for (const Document& document : documents) {
    items.push_back(document.value);
  }
  return to_json_text(list, 2) + '\n';
}

ExitCode run_render(const Arguments& arguments) {
  const std::string output = arguments.value("output", "yaml");
  if (!one_of(output, {"yaml", "json"})) {
    throw UsageError(concat("--output takes yaml or json, not ", quote(output)));
  }
  start_timeout(arguments);
  limit_memory_as_in_sidecar();
  const Choices choices = choices_from(arguments);
  Report report = judge_path(arguments, choices, load_config_for_command(arguments, choices), {}).report;
  print_reasons(report);
  if (report.judgement.denied()) {
    return ExitCode::denied;
  }
  const Documents& documents = leave_to_exit(std::move(report.judgement.documents));
  write_standard_output(output == "json" ? to_json_list(documents) : to_yaml_stream(documents));
  return ExitCode::success;
}

}  // namespace

Command render_command() {
  return {
      .name = "render",
      .operands = "[PATH]",
      .max_operands = 1,
      .summary = "Print an app's mutated manifests, or refuse with reasons on standard error.",
      .description = kPathHelp,
      .options = with_gating_options(
          {{"output", "FORMAT", "yaml (the default), or json for a v1 List.", Repeat::refused, 'o', "yaml|json"}}),
      .examples =
          {
              {"Gate an overlay, and keep the manifests",
               "rendergate render overlays/prod --policies policies > prod.yaml"},
              {"Gate a chart", "rendergate render charts/web --release-name web -n shop --values shop.yaml"},
              {"Gate what another program rendered", "cue export --out yaml | rendergate render - --config gate.yaml"},
          },
      .run = run_render,
  };
}

}  // namespace rendergate
