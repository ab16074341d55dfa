#pragma once

#include "plugin/cli/command.h"

namespace rendergate {

Command render_command();
Command check_command();
Command test_command();
Command argocd_generate_command();
Command flux_push_command();
Command snapshot_command();
Command eval_command();

// In the order in which help lists them.
inline Commands all_commands() {
  return {render_command(),    check_command(),    test_command(), argocd_generate_command(),
          flux_push_command(), snapshot_command(), eval_command()};
}

}  // namespace rendergate
