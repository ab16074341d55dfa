#include "plugin/cli/completion.h"
#include "plugin/cli/manual.h"
#include "plugin/commands/commands.h"
#include "plugin/system/output.h"

namespace rendergate {
namespace {

ExitCode run_completion(const Arguments& arguments) {
  const std::string shell = join(arguments.operands, "");
  if (!one_of(shell, {"bash", "zsh"})) {
    throw UsageError(concat("completion takes bash or zsh", shell.empty() ? "" : ", not " + quote(shell)));
  }
  write_standard_output(shell == "bash" ? bash_completion(all_commands()) : zsh_completion(all_commands()));
  return ExitCode::success;
}

ExitCode run_man(const Arguments& /*arguments*/) {
  write_standard_output(manual_page(all_commands()));
  return ExitCode::success;
}

}  // namespace

Command completion_command() {
  return {
      .name = "completion",
      .operands = "bash|zsh",
      .max_operands = 1,
      .summary = "Print a shell's completion script.",
      .description = "The packages install both.",
      .examples = {{"Complete in this bash", "source <(rendergate completion bash)"},
                   {"Complete in this zsh, after compinit", "source <(rendergate completion zsh)"}},
      .run = run_completion,
  };
}

Command man_command() {
  return {
      .name = "man",
      .summary = "Print the manual page, in roff.",
      .description = "The packages install it.",
      .examples = {{"Read the manual", "rendergate man | man -l -"}},
      .run = run_man,
  };
}

}  // namespace rendergate
