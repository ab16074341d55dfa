#include "plugin/render/kustomize_edits.h"

#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

std::string after_edit_commands(const std::string& text, const std::string& name,
                                const std::vector<Strings>& commands) {
  const TemporaryFolder scratch;
  const fs::path file = scratch.path() / "kustomization.yaml";
  write_file(file, text);
  for (const Strings& command : commands) {
    Invocation edit{.program = "kustomize", .arguments = {"edit"}, .folder = scratch.path()};
    edit.arguments.insert(edit.arguments.end(), command.begin(), command.end());
    run_program(edit).take_output(concat(name, ": kustomize edit ", command.at(0), ' ', command.at(1)));
  }
  return read_file(file, name);
}

}  // namespace

std::string edited_kustomization(const fs::path& file, const std::string& name, const KustomizeEdits& edits) {
  std::string text = read_file(file, name);
  if (!edits.commands.empty()) {
    text = after_edit_commands(text, name, edits.commands);
  }
  if (edits.patches.empty() && edits.components.empty()) {
    return text;
  }
  Json kustomization = read_value(std::move(text), name);
  for (const Json& patch : edits.patches) {
    ensure_list(ensure_field(kustomization, "patches")).push_back(patch);
  }
  for (const std::string& component : edits.components) {
    if (Json::array_t& listed = ensure_list(ensure_field(kustomization, "components"));
        !contains(listed, Json(component))) {
      listed.emplace_back(component);
    }
  }
  return to_yaml(kustomization);
}

}  // namespace rendergate
