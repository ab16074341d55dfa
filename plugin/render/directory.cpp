#include "plugin/render/directory.h"

#include "engine/base/error.h"
#include "engine/base/unicode.h"
#include "engine/document/yaml_reader.h"
#include "plugin/render/renderers.h"

namespace rendergate {
namespace {

constexpr std::string_view kSkipMark = "+argocd:skip-file-rendering";

// Also true of one that lacks its kind or its apiVersion, which must be refused rather than skipped and pruned.
bool is_meant_as_manifest(const Document& document) {
  const auto has = [&](std::string_view key) { return find_field(document.value, key) != nullptr; };
  return (has("apiVersion") && has("kind")) || (has("metadata") && (has("apiVersion") || has("kind"))) ||
         std::ranges::any_of(items_at(document.value, "items"),
                             [](const Json& item) { return find_field(item, "kind") != nullptr; });
}

void add_manifest_file(std::string bytes, const std::string& name, Render& render) {
  auto text = decode_file_text(std::move(bytes));
  if (!text) {
    throw Error(name + ": the file is marked as UTF-16, but is damaged; save it as UTF-8");
  }
  if (has_substring(*text, kSkipMark)) {
    return;
  }
  const bool must_parse =
      name.ends_with(".json") || (has_substring(*text, "apiVersion") && has_substring(*text, "kind"));
  try {
    Documents documents = read_documents(std::move(*text), name);
    if (std::ranges::any_of(documents, is_meant_as_manifest)) {
      append_documents(render.documents, std::move(documents));
    }
  } catch (const Error& error) {
    if (must_parse) {
      throw;
    }
    render.warnings.push_back(concat("skipped a file that cannot be read and looks like no manifest: ", error.what()));
  }
}

}  // namespace

Render render_directory(const fs::path& folder, const RenderOptions& options) {
  FolderListing listing(options.boundary);
  if (options.directory.recurse) {
    listing.add_tree(folder, folder.string());
  } else {
    listing.add_files(folder, folder.string());
  }
  Render render = render_entries(folder, folder.string(), listing.entries(), options);
  if (listing.mount_was_swapped()) {
    throw Error(folder.string() + ": the mount changed while it was read");
  }
  return render;
}

Render render_entries(const fs::path& folder, const std::string& name, const std::vector<FolderEntry>& entries,
                      const RenderOptions& options) {
  JsonnetOptions jsonnet = options.directory.jsonnet;
  jsonnet.libraries.insert(jsonnet.libraries.begin(), folder);
  Render render;
  std::size_t total_bytes = 0;
  for (const FolderEntry& entry : entries) {
    if (entry.type == FolderEntry::Type::kustomization) {
      append_documents(render.documents,
                       render_kustomization(entry.path, entry.name, options.kustomize, options.boundary));
    } else if (entry.type == FolderEntry::Type::chart) {
      append_documents(render.documents, render_chart(entry.path, entry.name, options.helm, options.boundary));
    } else if (entry.path.extension() == ".jsonnet") {
      if (!has_substring(read_file(entry.path, entry.name), kSkipMark)) {
        append_documents(render.documents, render_jsonnet(entry.path, entry.name, jsonnet, options.boundary));
      }
    } else {
      std::string bytes = read_file(entry.path, entry.name);
      total_bytes += bytes.size();
      require_input_size(total_bytes, name);
      add_manifest_file(std::move(bytes), entry.name, render);
    }
  }
  return render;
}

}  // namespace rendergate
