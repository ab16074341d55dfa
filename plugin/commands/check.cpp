#include <unistd.h>

#include "plugin/commands/commands.h"
#include "plugin/commands/gating.h"
#include "plugin/system/output.h"

namespace rendergate {
namespace {

ExitCode run_check(const Arguments& arguments) {
  const ReportFormat& format = find_report_format(arguments.value("format", "text"));
  Config config = configure(arguments);
  config.settings.explain = arguments.has("explain");
  config.settings.list_passes = arguments.has("explain");
  config.settings.diff = arguments.has("diff");
  const Report report = judge_path(arguments, config);
  write_standard_output(format.write(report, {.colour = wants_colour(STDOUT_FILENO)}));
  return report.judgement.denied() ? ExitCode::denied : ExitCode::success;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "[PATH]",
      .max_operands = 1,
      .summary = "Judge an app as render does, and print a report.",
      .description = kPathHelp,
      .options = with_gating_options({
          {"format", "FORMAT", "text (the default) or json."},
          {"explain", "", "Also say why each rule matched, was excluded or was skipped."},
          {"diff", "", "Show what the mutations change."},
      }),
      .examples =
          {
              {"Would the cluster admit this app?",
               "rendergate check apps/web --policies policies --cluster facts.yaml"},
              {"See which rules apply, and what they change",
               "rendergate check apps/web --policies policies --explain --diff"},
              {"Gate a Flux Kustomization in CI",
               "flux build kustomization web --path apps/web --kustomization-file web.yaml --dry-run |\n"
               "    rendergate check - --policies policies --format json"},
          },
      .run = run_check,
  };
}

}  // namespace rendergate
