#include <filesystem>

#include "engine/base/parallel.h"
#include "plugin/commands/commands.h"
#include "plugin/commands/filter/helm_caller.h"
#include "plugin/commands/wrapper/tool_call.h"
#include "plugin/system/output.h"
#include "plugin/system/processors.h"
#include "plugin/system/watchdog.h"

int main(int argc, char** argv) {
  const std::string name = argc > 0 ? std::filesystem::path(argv[0]).filename().string() : "";
  const rendergate::Strings words(argv + std::min(argc, 1), argv + argc);
  rendergate::set_threading(rendergate::usable_threads());
  if (rendergate::wrapper::is_wrapped_tool(name)) {
    return rendergate::run_as_tool(name, words);
  }
  rendergate::filter::keep_reasons_visible_under_helm_4();
  try {
    rendergate::start_watchdog();
  } catch (const std::exception& error) {
    rendergate::write_standard_error(rendergate::concat("rendergate: cannot start: ", error.what(), '\n'));
    return static_cast<int>(rendergate::ExitCode::not_judged);
  }
  return static_cast<int>(
      rendergate::run_command_line(rendergate::all_commands(), rendergate::filter_command(), words));
}
