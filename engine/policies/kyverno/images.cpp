#include "engine/policies/kyverno/images.h"

#include <span>

#include "engine/kube/object/image.h"
#include "engine/policies/kyverno/functions/library.h"

namespace rendergate::kyverno {
namespace {

struct ImageExtractor {
  std::string name;

  // Leads to the maps that hold an image. A step "*" takes every item or member.
  Strings steps;
  std::string key_field;
  std::string image_field;
  std::string jmespath;
};

Strings image_path_steps(std::string_view path) {
  Strings steps;
  for (const std::string_view part : split(path, "/")) {
    if (const std::string_view step = trim(part, " "); !step.empty()) {
      steps.emplace_back(step);
    }
  }
  return steps;
}

std::vector<ImageExtractor> built_in_extractors(std::string_view kind) {
  std::string_view pod_spec;
  if (kind == "Pod") {
    pod_spec = "spec";
  } else if (kind == "CronJob") {
    pod_spec = "spec/jobTemplate/spec/template/spec";
  } else if (one_of(kind, {"DaemonSet", "Deployment", "Job", "ReplicaSet", "ReplicationController", "StatefulSet"})) {
    pod_spec = "spec/template/spec";
  } else {
    return {};
  }
  std::vector<ImageExtractor> extractors;
  for (const char* list : {"initContainers", "containers", "ephemeralContainers"}) {
    extractors.push_back({list, image_path_steps(concat(pod_spec, '/', list, "/*")), "name", "image", ""});
  }
  return extractors;
}

std::vector<ImageExtractor> custom_extractors(const Json& configs, std::string_view kind) {
  std::vector<ImageExtractor> extractors;
  for (const Json& config : items_of(configs)) {
    ImageExtractor extractor{text_at(config, "name"), image_path_steps(text_at(config, "path")), text_at(config, "key"),
                             text_at(config, "value"), text_at(config, "jmesPath")};
    if (extractor.name.empty()) {
      extractor.name = "custom";
    }
    if (extractor.image_field.empty()) {
      if (extractor.steps.empty()) {
        throw jmespath::EvaluationError(concat("an image extractor for ", kind, " has no path"));
      }
      extractor.image_field = extractor.steps.back();
      extractor.steps.pop_back();
    }
    extractors.push_back(std::move(extractor));
  }
  if (extractors.empty()) {
    throw jmespath::EvaluationError(concat("imageExtractors lists nothing for ", kind));
  }
  return extractors;
}

Json image_variable(const ImageReference& image, const std::string& pointer) {
  Json info = {{"name", image.name()},
               {"path", image.path},
               {"reference", image.to_string()},
               {"referenceWithTag", image.with_tag()},
               {"jsonPointer", pointer}};
  for (const auto& [key, value] :
       {std::pair{"registry", &image.registry}, {"tag", &image.tag}, {"digest", &image.digest}}) {
    if (!value->empty()) {
      info[key] = *value;
    }
  }
  return info;
}

void take_image(const ImageExtractor& extractor, const Json& holder, const std::string& place, Json& found) {
  const std::string pointer = concat(place.empty() ? "/" : place, '/', extractor.image_field);
  const Json& key = field(holder, extractor.key_field);
  if (!extractor.key_field.empty() && !key.is_string()) {
    throw jmespath::EvaluationError(concat("the image at ", pointer, " has no ", quote(extractor.key_field)));
  }
  Json text = text_at(holder, extractor.image_field);
  if (trim(text_of(text)).empty()) {
    return;
  }
  if (!extractor.jmespath.empty()) {
    text = jmespath::Expression(extractor.jmespath, jmespath::kyverno_library())
               .evaluate(text, {.missing_key_is_error = true, .now = {}});
  }
  const auto image = ImageReference::parse(text_of(text));
  if (!image) {
    throw jmespath::EvaluationError(concat(pointer, " is not a valid image reference"));
  }
  found[extractor.key_field.empty() ? pointer : text_of(key)] = image_variable(*image, pointer);
}

void find_images(const ImageExtractor& extractor, const Json& value, std::span<const std::string> steps,
                 const std::string& place, Json& found) {
  if (value.is_null()) {
    return;
  }
  if (!steps.empty() && steps[0] == "*" && value.is_structured()) {
    for_each_named_child(value, [&](const std::string& name, const Json& child) {
      find_images(extractor, child, steps.subspan(1), concat(place, '/', name), found);
    });
  } else if (!value.is_object()) {
    throw jmespath::EvaluationError(concat("cannot look for images in ", place, ", which is ", type_phrase(value)));
  } else if (steps.empty()) {
    take_image(extractor, value, place, found);
  } else {
    find_images(extractor, field(value, steps[0]), steps.subspan(1), concat(place, '/', steps[0]), found);
  }
}

}  // namespace

Json extract_images(const Json& object, const Json& extractors) {
  const std::string& kind = text_at(object, "kind");
  const Json* configs = find_field(extractors, kind);
  Json images;
  for (const auto& extractor : configs == nullptr ? built_in_extractors(kind) : custom_extractors(*configs, kind)) {
    Json found;
    find_images(extractor, object, extractor.steps, "", found);
    if (!found.is_null()) {
      images[extractor.name] = std::move(found);
    }
  }
  return images;
}

}  // namespace rendergate::kyverno
