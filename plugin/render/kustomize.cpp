#include "plugin/render/kustomize.h"

#include <array>
#include <optional>
#include <set>

#include "engine/base/error.h"
#include "engine/base/unevaluated.h"
#include "engine/document/yaml_reader.h"
#include "plugin/render/working_copy.h"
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

bool is_remote_base(std::string_view reference) {
  return !contains(reference, '\n') &&
         (has_substring(reference, "://") || reference.starts_with("git@") || reference.starts_with("github.com"));
}

[[noreturn]] void refuse_to_fetch(const std::string& file_name, const std::string& url) {
  throw Unevaluated(concat(file_name, ": ", url, " would have to be fetched"), "run without --offline");
}

bool pulls_charts(const KustomizeOptions& options) {
  return contains(options.build_options, "--enable-helm") || contains(options.build_options, "--enable-helm=true");
}

void require_charts_on_disk(const Json& kustomization, const fs::path& folder, const std::string& file_name) {
  const std::string& given_home = text_at(kustomization, "helmGlobals", "chartHome");
  const fs::path home = folder / (given_home.empty() ? "charts" : given_home);
  for (const Json& chart : items_at(kustomization, "helmCharts")) {
    const std::string& name = text_at(chart, "name");
    const std::string& version = text_at(chart, "version");
    const fs::path place = (version.empty() ? home : home / concat(name, '-', version)) / name;
    if (std::error_code ignored; !text_at(chart, "repo").empty() && !fs::exists(place, ignored)) {
      refuse_to_fetch(file_name, concat("the chart ", name, " of ", text_at(chart, "repo")));
    }
  }
}

// Finds what a kustomization reads, and keeps it inside the boundary. Kustomize keeps files inside their
// kustomization's folder, but takes a base from anywhere on the machine.
class KustomizationReach {
 public:
  KustomizationReach(const KustomizeOptions& options, const Boundary& boundary)
      : options_(&options), boundary_(&boundary) {}

  // `text` stands for the kustomization file of the canonical `folder`.
  void add_kustomization(const fs::path& folder, const std::string& name, const std::string& file_name,
                         std::string text) {
    folders_.insert(folder);
    paths_.insert(folder);
    Strings references;
    for (const Document& document : read_documents(std::move(text), file_name)) {
      collect_references(document.value, false, references);
      if (pulls_charts(*options_) && !items_at(document.value, "helmCharts").empty()) {
        has_charts_ = true;
        references.emplace_back("charts");
        if (options_->offline) {
          require_charts_on_disk(document.value, folder, file_name);
        }
      }
    }
    for (const std::string& reference : references) {
      add_reference(folder, name, file_name, reference);
    }
  }

  const std::set<fs::path>& paths() const { return paths_; }

  // Kustomize unpacks them beside the kustomization that names them.
  bool has_charts() const { return has_charts_; }

 private:
  void add_reference(const fs::path& folder, const std::string& name, const std::string& file_name,
                     const std::string& reference) {
    const std::string reference_name = concat(file_name, ": ", quote(reference));
    if (ascii_lower(reference).starts_with("file://")) {
      throw Error(reference_name + " leads outside the repository");
    }
    // What is not on disk is a URL or inline text, or is for kustomize to report. It cleans a path before it looks.
    const fs::path target = (folder / reference).lexically_normal();
    if (std::error_code ignored; !fs::exists(target, ignored)) {
      if (options_->offline && is_remote_base(reference)) {
        refuse_to_fetch(file_name, reference);
      }
      paths_.insert(target);
      return;
    }
    boundary_->require_inside(target, reference_name);
    const fs::path real = fs::canonical(target);
    paths_.insert({real, target});
    if (fs::is_directory(real) && folders_.insert(real).second) {
      add_folder(real, path_name(name, reference));
    }
  }

  void add_folder(const fs::path& folder, const std::string& name) {
    boundary_->require_tree_inside(folder, name);
    if (const auto file = kustomization_file_in(folder)) {
      const std::string file_name = path_name(name, *file);
      add_kustomization(folder, name, file_name, read_file(folder / *file, file_name));
    }
  }

  const KustomizeOptions* options_;
  const Boundary* boundary_;
  std::set<fs::path> folders_;
  std::set<fs::path> paths_;
  bool has_charts_ = false;
};

Completion run_kustomize_build(const fs::path& folder, const KustomizeOptions& options) {
  Invocation build{
      .program = "kustomize", .arguments = {"build", "."}, .folder = folder, .environment = options.environment};
  std::ranges::copy(options.build_options, std::back_inserter(build.arguments));
  return run_program(build);
}

Completion build_inside_boundary(const fs::path& file, const std::string& name, const KustomizeOptions& options,
                                 const Boundary& boundary) {
  const fs::path folder = file.parent_path();
  const std::string file_name = path_name(name, file.filename());
  boundary.require_tree_inside(folder, name);
  const std::string text = edited_kustomization(file, file_name, options.edits);
  KustomizationReach reach(options, boundary);
  reach.add_kustomization(folder, name, file_name, text);
  if (options.edits.empty() && !reach.has_charts()) {
    return run_kustomize_build(folder, options);
  }
  const WorkingCopy copy(boundary.root(), reach.paths());
  // It may be a link.
  fs::remove(copy.of(file));
  write_file(copy.of(file), text);
  Completion completion = run_kustomize_build(copy.of(folder), options);
  completion.errors = copy.with_original_paths(completion.errors);
  return completion;
}

}  // namespace

bool is_kustomization(const fs::path& folder) { return kustomization_file_in(folder).has_value(); }

bool is_kustomization_file(const fs::path& file) { return contains(kKustomizationFiles, file.filename().string()); }

Documents render_kustomization(const fs::path& folder, const std::string& name, const KustomizeOptions& options,
                               const Boundary& boundary) {
  const auto file = kustomization_file_in(folder);
  if (!file) {
    throw Error(name + ": there is no kustomization.yaml");
  }
  if (!boundary.confines() && !options.edits.empty()) {
    throw Error(name + ": a kustomization can be edited only as a part of a repository");
  }
  Completion completion = boundary.confines()
                              ? build_inside_boundary(fs::canonical(folder) / *file, name, options, boundary)
                              : run_kustomize_build(folder, options);
  const std::string what = "kustomize build " + name;
  Documents documents = read_documents(std::move(completion).take_output(what), "the output of " + what);
  const Source source{.file = path_name(name, *file)};
  for (Document& document : documents) {
    document.source = source;
  }
  return documents;
}

}  // namespace rendergate
