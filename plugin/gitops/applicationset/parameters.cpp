#include "plugin/gitops/applicationset/parameters.h"

#include "engine/base/unicode.h"
#include "engine/document/go_values.h"
#include "plugin/render/expansion.h"

namespace rendergate::applicationset {
namespace {

void flatten_into(Json& flat, const std::string& name, const Json& value, Expansion& names) {
  // A flat name repeats the names of all its parents, so a deep value can grow without bound.
  names.add_bytes(name.size());
  if (!value.is_structured()) {
    flat[name] = go_text(value);
    return;
  }
  for_each_named_child(value, [&](const std::string& key, const Json& child) {
    flatten_into(flat, concat(name, '.', key), child, names);
  });
}

}  // namespace

Json flatten(const Json& parameters) {
  Json flat = Json::object();
  Expansion names;
  for (const auto& [name, value] : members_of(parameters)) {
    flatten_into(flat, name, value, names);
  }
  return flat;
}

}  // namespace rendergate::applicationset
