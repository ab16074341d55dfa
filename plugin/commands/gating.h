#pragma once

#include <string>

#include "engine/gate/gate.h"
#include "plugin/cli/options.h"
#include "plugin/config/rules.h"
#include "plugin/render/render.h"
#include "plugin/report/report.h"

// The steps that the commands which gate an app have in common.
namespace rendergate {

inline constexpr Option kConfigOption{
    "config", "FILE",
    "The config file. Default: $RENDERGATE_CONFIG, else /etc/rendergate/rendergate.yaml if it exists."};

inline constexpr std::string_view kPathHelp =
    "PATH is a kustomization, a Helm chart, a folder of manifests, a file, or - for standard input. It defaults to the "
    "working directory.";

// A command's own options, then those that choose the rules and say how to render.
Options with_gating_options(Options own);

// The config file with the command line on top. Starts the timeout.
Config configure(const Arguments& arguments);

// For Argo CD, where a config that is missing or empty must fail the sync, and not admit every app.
Config read_required_config(const std::string& option);

Gate load_gate(const Config& config, const Repository& repository);
Report judge_render(const Gate& gate, const Config& config, Render render, const std::string& default_namespace);

// Renders and judges the PATH of the command line.
Report judge_path(const Arguments& arguments, const Config& config);

// The same, and every app that it declares.
Report follow_path(const Arguments& arguments, const Config& config);

}  // namespace rendergate
