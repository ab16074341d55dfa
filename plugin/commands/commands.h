#pragma once

#include "plugin/cli/command.h"

namespace rendergate {

Command render_command();
Command check_command();
Command test_command();
Command argocd_generate_command();
Command flux_push_command();
Command helm_post_render_command();
Command kustomize_function_command();
Command snapshot_command();
Command eval_command();
Command completion_command();
Command man_command();

// What runs when input is piped in and no command is named.
Command filter_command();

// In the order in which help lists them.
inline Commands all_commands() {
  return {render_command(),
          check_command(),
          test_command(),
          argocd_generate_command(),
          flux_push_command(),
          helm_post_render_command(),
          kustomize_function_command(),
          snapshot_command(),
          eval_command(),
          completion_command(),
          man_command()};
}

}  // namespace rendergate
