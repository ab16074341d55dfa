#pragma once

#include <string_view>

#include "engine/document/json.h"

// Helm and kustomize mark the objects that they pipe through a filter, and take the marks off again. The cluster never
// sees those annotations, so no policy may see them either, but the tool needs them back.
namespace rendergate::filter {

// Moves the chosen annotations out of the object, into a map. Null if there are none.
Json take_annotations(Json& object, bool (*chosen)(std::string_view key));

void restore_annotations(Json& object, const Json& taken);

}  // namespace rendergate::filter
