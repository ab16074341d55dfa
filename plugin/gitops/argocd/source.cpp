#include "plugin/gitops/argocd/source.h"

#include <array>

#include "engine/base/error.h"
#include "engine/kube/object/resource.h"

namespace rendergate::argocd {
namespace {

constexpr std::array<std::pair<std::string_view, SourceType>, 4> kSourceTypes{{
    {"helm", SourceType::helm},
    {"kustomize", SourceType::kustomize},
    {"directory", SourceType::directory},
    {"plugin", SourceType::plugin},
}};

// Argo CD drops options in which nothing is set.
bool sets_nothing(const Json& value) {
  if (value.is_object()) {
    return !any_child(value, std::not_fn(sets_nothing));
  }
  return value.empty() || is_false(value) || (value.is_string() && text_of(value).empty());
}

Render render_as_type(const Cursor& source, const SourceContext& context) {
  const SourceType type = source_type(source.json(), context.folder);
  if (type == SourceType::helm) {
    if (!is_chart(context.folder)) {
      throw Error(concat("Helm options need a chart, but ", quote(context.name), " has no Chart.yaml"));
    }
    return {render_chart(context.folder, context.name, helm_options(source["helm"], context), Boundary(context.root))};
  }
  if (type == SourceType::kustomize) {
    if (!is_kustomization(context.folder)) {
      throw Error(
          concat("Kustomize options need a kustomization, but ", quote(context.name), " has no kustomization.yaml"));
    }
    return {render_kustomization(context.folder, context.name, kustomize_options(source["kustomize"], context),
                                 Boundary(context.root))};
  }
  return render_directory_source(source["directory"], context);
}

}  // namespace

SourceType source_type(const Json& source, const fs::path& folder) {
  std::vector<std::string_view> asked;
  SourceType type = SourceType::directory;
  for (const auto& [key, each] : kSourceTypes) {
    if (each == SourceType::plugin ? !field(source, key).is_null() : !sets_nothing(field(source, key))) {
      asked.push_back(key);
      type = each;
    }
  }
  if (asked.size() > 1) {
    throw Error("a source can be of one type only, but this has options for " + join(asked, " and "));
  }
  if (!asked.empty()) {
    return type;
  }
  if (folder.empty()) {
    return text_at(source, "chart").empty() ? SourceType::directory : SourceType::helm;
  }
  if (is_kustomization(folder)) {
    return SourceType::kustomize;
  }
  return is_chart(folder) ? SourceType::helm : SourceType::directory;
}

Render render_source(const Document& source, const SourceContext& context) {
  Render render = render_as_type(Cursor(source), context);
  render.documents = unwrap_lists(std::move(render.documents));
  return render;
}

std::string kube_version_for(const Cursor& options, const SourceContext& context) {
  const std::string given =
      options["kubeVersion"].text().empty() ? context.kube_version : options["kubeVersion"].text();
  if (given.empty()) {
    return "";
  }
  // Argo CD keeps only the numbers of "v1.30.2-eks-1".
  std::string_view numbers = trim(given, " v");
  numbers = numbers.substr(0, numbers.find_first_not_of("0123456789."));
  if (!contains(trim(numbers, "."), '.')) {
    options["kubeVersion"].fail(quote(given) + " is no Kubernetes version");
  }
  return std::string(trim(numbers, "."));
}

Strings api_versions_for(const Cursor& options, const SourceContext& context) {
  const Strings given = options["apiVersions"].texts();
  return given.empty() ? context.api_versions : given;
}

}  // namespace rendergate::argocd
