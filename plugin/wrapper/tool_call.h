#pragma once

#include <string>
#include <string_view>

#include "engine/base/text.h"

namespace rendergate::wrapper {

// What the gate needs to know of a command line of helm or kustomize.
struct ToolCall {
  // Whether it prints manifests: helm template or kustomize build. The other members are set only then.
  bool renders = false;

  // Empty where the command line gives none.
  std::string namespace_name;
  std::string kube_version;

  // The chart or the kustomization.
  std::string path = ".";

  // A flag that sends the manifests anywhere but standard output.
  std::string diverting_flag;
};

bool is_wrapped_tool(std::string_view name);

// Reads the arguments as the tool itself does. `tool` must be a wrapped one.
ToolCall read_tool_call(std::string_view tool, const Strings& arguments);

}  // namespace rendergate::wrapper
