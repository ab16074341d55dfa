#pragma once

#include <string>

#include "engine/document/document.h"

namespace rendergate {

// Block YAML with sorted keys, which Kubernetes and any other YAML 1.1 or 1.2 reader read back as the same value.
std::string to_yaml(const Json& value);

// The documents, with `---` between them.
std::string to_yaml_stream(const Documents& documents);

}  // namespace rendergate
