#include "plugin/commands/commands.h"
#include "plugin/system/watchdog.h"

int main(int argc, char** argv) {
  rendergate::start_watchdog();
  const rendergate::Strings words(argv + std::min(argc, 1), argv + argc);
  return static_cast<int>(rendergate::run_command_line(rendergate::all_commands(), words));
}
