#include "plugin/render/jsonnet.h"

#include <set>

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

// What follows the first `end` at or after `from`.
std::string_view text_after(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? "" : text.substr(at + end.size());
}

std::string_view skip_jsonnet_space(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.starts_with('#') || text.starts_with("//")) {
      text = text_after(text, "\n", 1);
    } else if (text.starts_with("/*")) {
      text = text_after(text, "*/", 2);
    } else {
      return text;
    }
  }
}

struct JsonnetImport {
  std::string path;
  bool is_code = false;
};

// An import's path must be a literal, so all can be found without running anything. The word in a comment or a string
// may add one that is never read, which does no harm.
std::vector<JsonnetImport> find_imports(std::string_view code, const std::string& name) {
  std::vector<JsonnetImport> imports;
  for (code = text_after(code, "import", 0); !code.empty(); code = text_after(code, "import", 0)) {
    const bool is_code = !code.starts_with("str") && !code.starts_with("bin");
    std::string_view rest = skip_jsonnet_space(code.substr(is_code ? 0 : 3));
    const bool verbatim = rest.starts_with('@');
    rest.remove_prefix(verbatim ? 1 : 0);
    const std::size_t end = rest.starts_with('"') || rest.starts_with('\'') ? rest.find(rest[0], 1) : 0;
    if (end == 0 || end == std::string_view::npos) {
      continue;
    }
    const std::string_view path = rest.substr(1, end - 1);
    if (verbatim ? rest.substr(end + 1).starts_with(rest[0]) : contains(path, '\\')) {
      throw Error(concat(name, ": write the path of an import without escapes: ", quote(path)));
    }
    imports.push_back({std::string(path), is_code});
  }
  return imports;
}

// A linked file imports from beside the link.
fs::path import_folder(const fs::path& file) { return fs::canonical(fs::absolute(file).parent_path()); }

// `folder` is where the code is.
void require_imports_inside(std::string_view code, const fs::path& folder, const std::string& name,
                            const JsonnetOptions& options, const Boundary& boundary, std::set<fs::path>& seen) {
  std::vector<fs::path> folders = options.libraries;
  folders.push_back(folder);
  for (const JsonnetImport& import : find_imports(code, name)) {
    // Jsonnet also looks in folders of the system, from where such a path could lead anywhere.
    const bool climbs = contains(fs::path(import.path), "..");
    if (std::error_code ignored; climbs && !std::ranges::any_of(folders, [&](const fs::path& base) {
                                   return fs::exists(base / import.path, ignored);
                                 })) {
      throw Error(concat(name, ": the import ", quote(import.path), " is not in the repository"));
    }
    for (const fs::path& base : folders) {
      const fs::path target = base / import.path;
      if (std::error_code ignored; !fs::exists(target, ignored) || fs::is_directory(target, ignored)) {
        continue;
      }
      boundary.require_inside(target, concat(name, ": the import ", quote(import.path)));
      if (const fs::path home = import_folder(target); import.is_code && seen.insert(home / target.filename()).second) {
        require_imports_inside(read_file(target, import.path), home, import.path, options, boundary, seen);
      }
    }
  }
}

// `option` is "--ext" or "--tla".
void add_jsonnet_variables(std::string_view option, const std::vector<JsonnetVariable>& variables,
                           const JsonnetOptions& options, const Boundary& boundary, Strings& arguments) {
  for (const JsonnetVariable& variable : variables) {
    const std::string name = "the Jsonnet variable " + quote(variable.name);
    // Jsonnet splits any word that starts with a dash into options, even one that is an option's value.
    if (variable.name.empty() || variable.name.starts_with('-') || contains(variable.name, '=')) {
      throw Error(name + " needs a name that has no = and does not start with a dash");
    }
    if (std::set<fs::path> seen; variable.is_code && boundary.confines()) {
      require_imports_inside(variable.value, fs::current_path(), name, options, boundary, seen);
    }
    arguments.push_back(concat(option, variable.is_code ? "-code" : "-str"));
    arguments.push_back(concat(variable.name, '=', variable.value));
  }
}

}  // namespace

Documents render_jsonnet(const fs::path& file, const std::string& name, const JsonnetOptions& options,
                         const Boundary& boundary) {
  Invocation jsonnet{.program = "jsonnet"};
  if (boundary.confines()) {
    std::set<fs::path> seen;
    require_imports_inside(read_file(file, name), import_folder(file), name, options, boundary, seen);
  }
  add_jsonnet_variables("--ext", options.external_variables, options, boundary, jsonnet.arguments);
  add_jsonnet_variables("--tla", options.top_level_arguments, options, boundary, jsonnet.arguments);
  for (const fs::path& library : options.libraries) {
    jsonnet.arguments.insert(jsonnet.arguments.end(), {"--jpath", (fs::path(".") / library).string()});
  }
  jsonnet.arguments.push_back((fs::path(".") / file).string());
  const std::string what = "jsonnet " + name;
  const Json value = read_value(run_program(jsonnet).take_output(what), "the output of " + what);
  Documents documents;
  for (const Json& item : value.is_array() ? items_of(value) : Json::array_t(1, value)) {
    documents.push_back({item, Source{.file = name}});
  }
  return documents;
}

}  // namespace rendergate
