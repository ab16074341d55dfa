#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"
#include "plugin/gitops/flux/overlay.h"
#include "plugin/gitops/flux/references.h"
#include "plugin/gitops/flux/source_copy.h"
#include "plugin/gitops/flux/steps.h"
#include "plugin/render/bookkeeping.h"
#include "plugin/render/kustomize.h"

namespace rendergate::flux {
namespace {

// Every YAML file below the folder. A subfolder with a kustomization counts as one.
void list_resources(SourceCopy& copy, const fs::path& folder, const fs::path& top, Json::array_t& resources) {
  for (const fs::path& entry : copy.entries(folder)) {
    const bool is_folder = fs::is_directory(copy.original(entry));
    if (is_folder && !copy.kustomization_in(entry)) {
      list_resources(copy, entry, top, resources);
    } else if (is_folder || (one_of(entry.extension().string(), {".yaml", ".yml"}) && copy.has_file(entry))) {
      resources.emplace_back("./" + entry.lexically_relative(top).string());
    }
  }
}

Json read_kustomization_file(const SourceCopy& copy, const fs::path& file) {
  const Json written = copy.read(file);
  if (!written.is_object() && !written.is_null()) {
    throw Error(concat(copy.name(file), ": a kustomization must be a map, not ", type_phrase(written)));
  }
  // Kustomize matches keys in any case. Those that the spec adds to are respelled, so that none stands twice.
  const Strings edited{"namespace", "namePrefix", "nameSuffix", "patches", "images", "components", "buildMetadata"};
  Json kustomization = Json::object();
  for (const auto& member : members_of(written)) {
    const auto key = std::ranges::find(edited, ascii_lower(member.first), ascii_lower);
    kustomization[key == edited.end() ? member.first : *key] = member.second;
  }
  return kustomization;
}

void add_components(Json& kustomization, const Cursor& spec, const SourceCopy& copy, const fs::path& folder) {
  for (const Cursor& component : spec["components"].items()) {
    const std::string path = component.required_text();
    if (path.starts_with('/') || has_substring(path, "://") || path.starts_with("git@")) {
      component.fail("must be a local, relative path");
    }
    if (!spec["ignoreMissingComponents"].flag() || fs::exists(copy.original(folder / path))) {
      ensure_list(kustomization["components"]).emplace_back(path);
    }
  }
}

void apply_spec(Json& kustomization, const Cursor& spec, const Behaviour& behaviour) {
  for (const auto& [from, to] :
       {std::pair{"targetNamespace", "namespace"}, {"namePrefix", "namePrefix"}, {"nameSuffix", "nameSuffix"}}) {
    if (const std::string text = spec[from].text(); !text.empty()) {
      kustomization[to] = text;
    }
  }
  add_patches_and_images(kustomization, spec, behaviour);
  for (const std::string& option : spec["buildMetadata"].texts()) {
    ensure_list(kustomization["buildMetadata"]).emplace_back(option);
  }
  // The kustomize program sorts by default, and the library in Flux does not.
  if (!kustomization.contains("sortOptions")) {
    kustomization.set("sortOptions", {{"order", "fifo"}});
  }
}

// Turns kustomize's origin annotations into the places where objects were written.
class Origins {
 public:
  Origins(SourceCopy& copy, fs::path folder) : copy_(&copy), folder_(std::move(folder)) {}

  std::optional<Source> find(const Json& object, const std::string& annotation) {
    const Json origin = read_value(annotation, "an origin annotation");
    const std::string& path = text_at(origin, "path");
    const fs::path file = path_in_source((folder_ / (path.empty() ? text_at(origin, "configuredIn") : path)).string());
    if (!text_at(origin, "repo").empty() || !copy_->has_file(file)) {
      return std::nullopt;
    }
    const Lines& lines = lines_in(file);
    // A prefix or a suffix may have been added to the name.
    auto line = lines.find({kind_of(object), name_of(object)});
    if (line == lines.end()) {
      line = std::ranges::find_if(lines, [&](const auto& entry) {
        return entry.first.first == kind_of(object) && has_substring(name_of(object), entry.first.second);
      });
    }
    return Source{.file = copy_->name(file), .line = line == lines.end() ? 0 : line->second};
  }

 private:
  // By kind and name.
  using Lines = std::map<std::pair<std::string, std::string>, int>;

  const Lines& lines_in(const fs::path& file) {
    const auto [entry, is_new] = lines_.try_emplace(file);
    if (is_new) {
      try {
        for (const Document& document : read_documents(read_file(copy_->original(file), ""), "")) {
          entry->second.try_emplace({kind_of(document.value), name_of(document.value)}, document.source.line);
        }
      } catch (const Error&) {
        // Kustomize could read this file, so the failure costs only the line numbers.
        entry->second.clear();
      }
    }
    return entry->second;
  }

  SourceCopy* copy_;
  fs::path folder_;
  std::map<fs::path, Lines> lines_;
};

Documents run_kustomize(SourceCopy& copy, const fs::path& file, const Json& contents, const Sources* sources,
                        RenderCache* cache) {
  const KustomizeOptions options{
      .build_options = {"--load-restrictor=LoadRestrictionsNone"}, .sources = sources, .cache = cache};
  copy.add_kustomization(file, to_yaml(contents), options);
  try {
    const fs::path folder = file.parent_path();
    return render_kustomization(copy.folder() / folder, copy.name(folder), options, Boundary(copy.folder()));
  } catch (const Error& error) {
    throw Error(copy.with_original_paths(error.what()));
  }
}

}  // namespace

Render build_unsubstituted(const Document& kustomization, const SourceTree& source, const Environment& environment) {
  const Cursor spec = Cursor(kustomization)["spec"];
  const fs::path folder = path_in_source(spec["path"].text());
  SourceCopy copy(source);
  if (!copy.has_folder(folder)) {
    spec["path"].fail(concat("names ", copy.name(folder), ", which is no folder"));
  }
  const std::optional<fs::path> file = copy.kustomization_in(folder);
  Json contents = file ? read_kustomization_file(copy, *file) : Json::object();
  if (!file) {
    list_resources(copy, folder, folder, ensure_list(contents["resources"]));
  }
  apply_spec(contents, spec, environment.behaviour);
  add_components(contents, spec, copy, folder);
  const bool keeps_origins = contains(items_at(contents, "buildMetadata"), Json("originAnnotations"));
  ensure_list(contents["buildMetadata"]).emplace_back("originAnnotations");

  Render render{.documents = run_kustomize(copy, file.value_or(folder / "kustomization.yaml"), contents,
                                           &environment.sources, environment.settings.cache)};
  Origins origins(copy, folder);
  const Source fallback{.file = copy.name(file.value_or(folder))};
  for (Document& document : render.documents) {
    const std::string origin = keeps_origins ? text_at(annotations_of(document.value), kOriginAnnotation)
                                             : take_annotation(document.value, kOriginAnnotation);
    document.source = origins.find(document.value, origin).value_or(fallback);
  }
  return render;
}

Render build_kustomization(const Document& kustomization, const SourceTree& source, const Environment& environment) {
  Render render = build_unsubstituted(kustomization, source, environment);
  substitute_variables(render, kustomization, environment);
  add_common_metadata(render.documents, kustomization);
  return render;
}

}  // namespace rendergate::flux
