#include "plugin/render/kustomize.h"

#include <array>
#include <optional>
#include <set>

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

constexpr std::array<std::string_view, 3> kKustomizationFiles{"kustomization.yaml", "kustomization.yml",
                                                              "Kustomization"};

std::optional<std::string_view> kustomization_file_in(const fs::path& folder) {
  for (const std::string_view file : kKustomizationFiles) {
    if (std::error_code ignored; fs::is_regular_file(folder / file, ignored)) {
      return file;
    }
  }
  return std::nullopt;
}

// Adds the strings of a kustomization that name files or folders. Kustomize matches its keys in any case.
void collect_references(const Json& value, bool holds_paths, Strings& found) {
  if (value.is_string() && holds_paths) {
    const std::string& text = text_of(value);
    found.push_back(text);
    // A generator's file may be written "key=path".
    if (const std::size_t equals = text.find('='); equals != std::string::npos) {
      found.push_back(text.substr(equals + 1));
    }
  }
  for (const Json& item : items_of(value)) {
    collect_references(item, holds_paths, found);
  }
  for (const auto& [key, member] : members_of(value)) {
    const bool is_path =
        one_of(ascii_lower(key), {"resources", "bases", "components", "crds", "configurations", "generators",
                                  "transformers", "validators", "patches", "patchesstrategicmerge", "path", "files",
                                  "env", "envs", "valuesfile", "additionalvaluesfiles", "charthome", "confighome"});
    collect_references(member, is_path, found);
  }
}

// Kustomize keeps files inside their kustomization's folder, but takes a base from anywhere on the machine.
void require_references_inside(const fs::path& folder, const std::string& name, const Boundary& boundary,
                               std::set<fs::path>& seen) {
  const fs::path real = fs::canonical(folder);
  if (!seen.insert(real).second) {
    return;
  }
  boundary.require_tree_inside(real, name);
  const auto file = kustomization_file_in(real);
  if (!file) {
    return;
  }
  const std::string file_name = path_name(name, *file);
  Strings references;
  for (const Document& document : read_documents(read_file(real / *file, file_name), file_name)) {
    collect_references(document.value, false, references);
  }
  for (const std::string& reference : references) {
    const std::string reference_name = concat(file_name, ": ", quote(reference));
    if (ascii_lower(reference).starts_with("file://")) {
      throw Error(reference_name + " leads outside the repository");
    }
    // What is not on disk is a URL or inline text, or is for kustomize to report. It cleans a path before it looks.
    const fs::path target = (real / reference).lexically_normal();
    if (std::error_code ignored; fs::exists(target, ignored)) {
      boundary.require_inside(target, reference_name);
      if (fs::is_directory(target)) {
        require_references_inside(target, path_name(name, reference), boundary, seen);
      }
    }
  }
}

}  // namespace

bool is_kustomization(const fs::path& folder) { return kustomization_file_in(folder).has_value(); }

bool is_kustomization_file(const fs::path& file) { return contains(kKustomizationFiles, file.filename().string()); }

Documents render_kustomization(const fs::path& folder, const std::string& name, const KustomizeOptions& options,
                               const Boundary& boundary) {
  if (boundary.confines()) {
    std::set<fs::path> seen;
    require_references_inside(folder, name, boundary, seen);
  }
  Invocation build{.program = "kustomize", .arguments = {"build", "."}, .folder = folder};
  std::ranges::copy(options.build_options, std::back_inserter(build.arguments));
  const std::string what = "kustomize build " + name;
  Documents documents = read_documents(run_program(build).take_output(what), "the output of " + what);
  const Source source{.file = path_name(name, kustomization_file_in(folder).value_or(""))};
  for (Document& document : documents) {
    document.source = source;
  }
  return documents;
}

}  // namespace rendergate
