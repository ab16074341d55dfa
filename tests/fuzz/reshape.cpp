#include "tests/fuzz/reshape.h"

#include <random>

#include "engine/base/error.h"
#include "engine/document/json_parser.h"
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
  Strings names;
  for_each_named_child(parent, [&](const std::string& name, const Json& /*child*/) { names.push_back(name); });
  for (const std::string& name : names) {
    Json& child = parent.is_object() ? parent[name] : parent[std::stoul(name)];
    parts.push_back({&parent, name, &child});
    collect_parts(child, parts);
  }
}

}  // namespace

std::string reshape_documents(const std::string& input, unsigned seed) {
  static const Json kOddValues = parse_json(R"json([null, true, 0, -1, 1.5, 9223372036854775807, "", "*", "/", [], {},
    [null], [[]], [{}], [""], {"": null}, "{{ @ }}", "{{ request.object }}", "{{ request.object.spec.containers }}",
    "{{ element }}", "{{ missing }}", "{{ `null` }}", "$(./../name)", "object", "null", "[object]", "1 / 0"])json")
                                     .value();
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
      if (part.parent->is_object()) {
        part.parent->erase(part.key);
      } else {
        Json::array_t& items = part.parent->writable_items();
        items.erase(items.begin() + std::stol(part.key));
      }
      break;
    case 1:
      (part.parent->is_object() ? (*part.parent)[other.key] : part.parent->writable_items().emplace_back()) =
          std::move(copy);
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
