#include <unistd.h>

#include "plugin/commands/commands.h"
#include "plugin/commands/gating.h"
#include "plugin/report/reasons.h"
#include "plugin/system/output.h"
#include "plugin/system/replace_file.h"

namespace rendergate {
namespace {

void write_reports(Report report, const ReportFormat& format, const Arguments& arguments) {
  const ReportStyle terminal{.colour = wants_colour(STDOUT_FILENO)};
  if (!arguments.has("output-file")) {
    write_standard_output(format.write(report, terminal));
    return;
  }
  replace_file(arguments.value("output-file"), format.write(report, {}));
  if (!arguments.has("explain")) {
    // Any passes and skips were listed for the file's sake.
    std::erase_if(report.judgement.results, [](const Result& result) { return !is_problem(result.finding); });
  }
  write_standard_output(text_report(report, terminal));
}

ExitCode run_check(const Arguments& arguments) {
  const ReportFormat& format = find_report_format(arguments.value("format", "text"));
  Config config = configure(arguments);
  config.settings.explain = arguments.has("explain");
  config.settings.list_passes = arguments.has("explain") || format.lists_passes;
  config.settings.diff = arguments.has("diff");
  Report report = judge_path(arguments, config);
  const ExitCode exit_code = exit_code_of(report);
  write_reports(std::move(report), format, arguments);
  return exit_code;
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
          {"format", "FORMAT", "text (the default), json, markdown, sarif, junit or policyreport."},
          {"output-file", "FILE", "Write the --format report to FILE, and the text report to standard output."},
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
