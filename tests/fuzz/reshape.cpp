#include "tests/fuzz/reshape.h"

#include <random>

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"

namespace rendergate::fuzz {
namespace {

struct Part {
  Json* parent;
  std::string key;
  Json* value;
};

void collect_parts(Json& parent, std::vector<Part>& parts) {
  for (const auto& item : parent.items()) {
    parts.push_back({&parent, item.key(), &item.value()});
    if (item.value().is_structured()) {
      collect_parts(item.value(), parts);
    }
  }
}

}  // namespace

std::string reshape_documents(const std::string& input, unsigned seed) {
  static const Json kOddValues = Json::parse(R"json([null, true, 0, -1, 1.5, 9223372036854775807, "", "*", "/", [], {},
    [null], [[]], [{}], [""], {"": null}, "{{ @ }}", "{{ request.object }}", "{{ request.object.spec.containers }}",
    "{{ element }}", "{{ missing }}", "{{ `null` }}", "$(./../name)", "object", "null", "[object]", "1 / 0"])json");
  Documents documents;
  try {
    documents = read_documents(input, "f");
  } catch (const Error&) {
    return "";
  }
  std::vector<Part> parts;
  for (Document& document : documents) {
    if (document.value.is_structured()) {
      collect_parts(document.value, parts);
    }
  }
  if (parts.empty()) {
    return "";
  }
  std::minstd_rand random(seed);
  const Part& part = parts[random() % parts.size()];
  const Part& other = parts[random() % parts.size()];
  Json copy = *other.value;
  switch (random() % 5) {
    case 0:
      part.parent->is_object() ? void(part.parent->erase(part.key)) : part.parent->erase(std::stoul(part.key));
      break;
    case 1:
      (part.parent->is_object() ? (*part.parent)[other.key] : part.parent->emplace_back()) = std::move(copy);
      break;
    case 2:
      *part.value = std::move(copy);
      break;
    default:
      *part.value = kOddValues[random() % kOddValues.size()];
  }
  return to_yaml_stream(documents);
}

}  // namespace rendergate::fuzz
