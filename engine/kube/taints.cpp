#include "engine/kube/taints.h"

namespace rendergate {

bool tolerates(const Json& toleration, const Json& taint) {
  for (const std::string_view key : {"effect", "key"}) {
    if (!text_at(toleration, key).empty() && text_at(toleration, key) != text_at(taint, key)) {
      return false;
    }
  }
  const std::string& op = text_at(toleration, "operator");
  return op == "Exists" || (one_of(op, {"", "Equal"}) && text_at(toleration, "value") == text_at(taint, "value"));
}

bool is_tolerated(const Json& taint, const Json& tolerations) {
  return std::ranges::any_of(items_of(tolerations), [&](const Json& each) { return tolerates(each, taint); });
}

std::string describe_taint(const Json& taint) {
  const std::string& value = text_at(taint, "value");
  return concat(text_at(taint, "key"), value.empty() ? "" : "=", value, ':', text_at(taint, "effect"));
}

}  // namespace rendergate
