#include "plugin/gitops/applicationset/generators.h"

#include <algorithm>

#include "engine/document/go_values.h"
#include "engine/document/yaml_reader.h"
#include "engine/kube/object/selector.h"

namespace rendergate::applicationset {
namespace {

constexpr int kDeepestCombination = 1;
constexpr std::size_t kMostCombinations = 100'000;

Json list_element(const Cursor& element, const Templating& templating) {
  if (!element.json().is_object()) {
    element.fail("must be a map");
  }
  if (templating.nests()) {
    return with_floats(element.json());
  }
  Json parameters = Json::object();
  for (const auto& [key, value] : members_of(element.json())) {
    if (key == "values") {
      for (const auto& [name, text] : element[key].text_map()) {
        parameters["values." + name] = text;
      }
    } else if (value.is_string()) {
      parameters[key] = value;
    } else {
      element[key].fail("must be a string, unless the set has goTemplate: true");
    }
  }
  return parameters;
}

ParameterSets generate_from_list(const Cursor& list, const Templating& templating) {
  ParameterSets sets;
  for (const Cursor& element : list["elements"].items()) {
    sets.push_back(templating.counted(list_element(element, templating), list));
  }
  const Cursor text = list["elementsYaml"];
  const Json more = read_value(text.text(), concat(text.place(), ": elementsYaml"));
  if (!more.is_null() && !more.is_array()) {
    text.fail(concat("must hold a list of maps, not ", type_phrase(more)));
  }
  for (const Json& element : items_of(more)) {
    if (!element.is_object()) {
      text.fail(concat("must hold a list of maps, but an element is ", type_phrase(element)));
    }
    sets.push_back(templating.counted(with_floats(element), list));
  }
  return sets;
}

ParameterSets generate_child(const Cursor& entry, Context& context, int depth) {
  const Strings kinds = generator_kinds(entry);
  if (kinds.size() > 1) {
    entry.fail(concat("must be one generator, not ", join(kinds, " and ")));
  }
  return generate(entry, kinds.front(), context, depth + 1);
}

// A matrix's second generator with the first one's parameters filled in. Its `values` wait for its own parameters.
Json fill_generator(const Cursor& entry, const Json& parameters, const Templating& templating) {
  Json filled = Json::object();
  for (const std::string& kind : generator_kinds(entry)) {
    const Cursor generator = entry[kind];
    filled[kind] = Json::object();
    for (const auto& [key, value] : members_of(generator.json())) {
      Json& slot = filled[kind][key];
      if (key == "generators") {
        for (const Cursor& child : generator[key].items()) {
          slot.push_back(fill_generator(child, parameters, templating));
        }
      } else {
        slot = key == "values" ? value : templating.fill(generator[key], parameters);
      }
    }
  }
  filled["selector"] = templating.fill(entry["selector"], parameters);
  return filled;
}

Json combine_flat(const Json& first, const Json& second, const Cursor& matrix) {
  Json both = Json::object();
  for (const Json* parameters : {&first, &second}) {
    for (const auto& [name, value] : members_of(*parameters)) {
      const std::string text = go_text(value);
      if (both.contains(name) && text_of(both[name]) != text) {
        matrix.fail(
            concat("gives the parameter ", quote(name), " two values, ", brief(both[name]), " and ", quote(text)));
      }
      both[name] = text;
    }
  }
  return both;
}

ParameterSets generate_from_matrix(const Cursor& matrix, Context& context, int depth) {
  const std::vector<Cursor> children = matrix["generators"].items();
  if (children.size() != 2) {
    matrix.fail(concat("must have two generators, not ", children.size()));
  }
  ParameterSets sets;
  for (const Json& first : generate_child(children[0], context, depth)) {
    const Document filled{
        .value = first.empty() ? children[1].json() : fill_generator(children[1], first, context.templating),
        .source = {.file = children[1].place()}};
    for (Json& second : generate_child(Cursor(filled), context, depth)) {
      if (context.templating.nests()) {
        override_with(second, first);
      } else {
        second = combine_flat(first, second, matrix);
      }
      sets.push_back(context.templating.counted(std::move(second), matrix));
    }
    if (sets.size() > kMostCombinations) {
      matrix.fail(concat("makes more than ", kMostCombinations, " combinations"));
    }
  }
  return sets;
}

// A merge key is the name of a parameter, never a path into a nested one.
std::map<std::string, Json> by_merge_key(ParameterSets sets, const Strings& keys, const Cursor& child) {
  std::map<std::string, Json> indexed;
  for (Json& parameters : sets) {
    Json identity = Json::object();
    for (const std::string& key : keys) {
      identity[key] = field(parameters, key);
    }
    if (!indexed.emplace(to_json_text(identity), std::move(parameters)).second) {
      child.fail(concat("gives the merge key ", brief(identity), " twice"));
    }
  }
  return indexed;
}

ParameterSets generate_from_merge(const Cursor& merge, Context& context, int depth) {
  const std::vector<Cursor> children = merge["generators"].items();
  const Strings keys = merge["mergeKeys"].texts();
  if (children.size() < 2 || keys.empty()) {
    merge.fail("must have mergeKeys and at least two generators");
  }
  std::map<std::string, Json> base = by_merge_key(generate_child(children[0], context, depth), keys, children[0]);
  for (std::size_t i = 1; i < children.size(); ++i) {
    for (const auto& [key, winner] : by_merge_key(generate_child(children[i], context, depth), keys, children[i])) {
      const auto found = base.find(key);
      if (found != base.end()) {
        (context.templating.nests() ? merge_fields : set_fields)(found->second, winner);
      }
    }
  }
  ParameterSets sets;
  for (auto& entry : base) {
    sets.push_back(std::move(entry.second));
  }
  return sets;
}

ParameterSets generate_unfiltered(const Cursor& generator, const std::string& kind, Context& context, int depth) {
  if (kind == "list") {
    return generate_from_list(generator, context.templating);
  }
  if (kind == "git") {
    return generate_from_git(generator, context);
  }
  if (kind == "clusters") {
    return generate_from_clusters(generator, context);
  }
  if (depth > kDeepestCombination) {
    generator.fail("is nested too deeply: Argo CD allows one matrix or merge inside another, and no more");
  }
  return kind == "matrix" ? generate_from_matrix(generator, context, depth)
                          : generate_from_merge(generator, context, depth);
}

}  // namespace

Strings generator_kinds(const Cursor& entry) {
  Strings kinds;
  for (const auto& [kind, generator] : members_of(entry.json())) {
    if (kind == "selector" || generator.is_null()) {
      continue;
    }
    if (!one_of(kind, {"list", "git", "clusters", "matrix", "merge"})) {
      throw Unevaluated(concat(entry[kind].place(), ": the ", kind, " generator is not supported"),
                        "check the output of `argocd appset generate` instead, or gate these apps at sync time");
    }
    if (!generator.is_object()) {
      entry[kind].fail("must be a map");
    }
    kinds.push_back(kind);
  }
  if (kinds.empty()) {
    entry.fail("names no generator");
  }
  return kinds;
}

ParameterSets generate(const Cursor& entry, const std::string& kind, Context& context, int depth) {
  const LabelSelector selector = LabelSelector::read(entry["selector"]);
  ParameterSets sets = generate_unfiltered(entry[kind], kind, context, depth);
  if (!selector.requirements().empty()) {
    std::erase_if(sets, [&](const Json& parameters) { return !selector.matches(flatten(parameters)); });
  }
  return sets;
}

}  // namespace rendergate::applicationset
