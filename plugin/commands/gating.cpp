#include "plugin/commands/gating.h"

#include <unistd.h>

#include "engine/document/yaml_writer.h"
#include "plugin/system/memory.h"
#include "plugin/system/output.h"

namespace rendergate {
namespace {

constexpr Seconds kDefaultTimeout(600);

}  // namespace

void start_timeout(const Arguments& arguments, const char* advice) {
  const std::string text = arguments.value("timeout");
  const std::optional<Seconds> timeout = parse_timeout(text);
  if (!text.empty() && !timeout) {
    throw UsageError(concat("--timeout takes a number of seconds above zero, not ", quote(text)));
  }
  set_timeout(timeout.value_or(kDefaultTimeout), advice);
}

Config load_config_for_command(const Arguments& arguments, const Choices& choices) {
  Config config = load_config(choices);
  if (config.timeout && !arguments.has("timeout")) {
    change_timeout(*config.timeout);
  }
  return config;
}

Config with_matching_profile(Config config, const AppTraits& app) {
  const ProfileChoice choice = choose_profile(config.profiles, app);
  if (!choice.open_key.empty()) {
    config.warnings.push_back(concat("no profile was applied, since ", quote(choice.profile->name), " matches ",
                                     choice.open_key, ", which this command cannot learn; choose one with --profile"));
  } else if (choice.profile != nullptr) {
    return with_profile(config, *choice.profile);
  }
  return config;
}

Loader load_for_command(const Arguments& arguments, const Choices& choices, const Repository& repository,
                        const AppTraits& app) {
  return {choices, with_matching_profile(load_config_for_command(arguments, choices), app), repository};
}

Config load_config_under_argocd(const Choices& choices, const argocd::App& app, std::string_view container) {
  set_timeout(app.timeout(std::nullopt),
              concat("allow more with timeout in the config, and ARGOCD_EXEC_TIMEOUT in the ", container,
                     " if that is over 50 s"));
  limit_memory_as_in_sidecar();
  Config config = load_config(choices);
  change_timeout(app.timeout(config.timeout));
  return config;
}

void require_objects(const Render& render, const Config& config, std::string_view name) {
  if (render.documents.empty() && !config.allow_empty) {
    throw Error(concat(name,
                       ": the render holds no objects, so a sync would prune the whole app; if that is meant, pass "
                       "--allow-empty",
                       render.warnings.empty() ? "" : "\n", join(render.warnings, "\n")));
  }
}

Report judge_render(const Gate& gate, const Config& config, Render render, const Surroundings& surroundings,
                    const Documents& previous) {
  Report report{.audit = config.settings.audit, .profile = config.profile};
  report.judgement = gate.judge(std::move(render.documents), previous, config.now, surroundings);
  report.resource_count = report.judgement.documents.size();
  add_render_warnings(render.warnings, config.settings, report.judgement);
  add_render_warnings(config.warnings, config.settings, report.judgement);
  return report;
}

void print_reasons(const Report& report) {
  write_standard_error(text_reasons(report, {.colour = wants_colour(STDERR_FILENO)}));
}

ExitCode answer_argocd(Report report, const std::string& notes) {
  if (report.judgement.denied()) {
    write_standard_error(argocd_denial(report));
    return ExitCode::denied;
  }
  write_standard_error(notes + text_reasons(report, {}));
  write_standard_output(to_yaml_stream(leave_to_exit(std::move(report.judgement.documents))));
  return ExitCode::success;
}

}  // namespace rendergate
