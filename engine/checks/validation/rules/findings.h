#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/document/field_path.h"
#include "engine/kube/object/version.h"

namespace rendergate::validation::rules {

enum class Weight {
  refusal,
  // A refusal for the lack of something, which a server-side apply or an operator may still supply.
  omission,
  warning,
};

// One broken rule.
struct Problem {
  Weight weight;
  FieldPath path;
  std::string message;
  std::string hint;
};

// Whether messages may quote the object's values. They may not if a mutation wrote into it from a Secret.
enum class Values { shown, withheld };

// Collects what the rules find in one object, which must outlive it. Rules name a place by the address of its value,
// and paths are worked out only once there is a problem.
class Findings {
 public:
  Findings(const Json& root, KubeVersion version, Values values) : root_(&root), version_(version), values_(values) {}

  const Json& root() const { return *root_; }
  KubeVersion version() const { return version_; }
  Values values() const { return values_; }

  // `value` is a part of the root.
  FieldPath path_of(const Json& value);

  // Keeps only the first problem at each path, since the others tend to follow from it.
  void add(Problem problem);
  std::size_t count() const { return problems_.size(); }

  // Whether a path may be wrong, since the root has one list or map at several places.
  bool may_mistake_places() const { return has_shared_parts_; }
  std::vector<Problem> take() { return std::move(problems_); }

 private:
  struct Link {
    const Json* parent;
    const std::string* key;
    std::size_t index;
  };

  void link(const Json& child, Link to_parent);
  void link_children(const Json& parent);

  const Json* root_;
  KubeVersion version_;
  Values values_;
  std::unordered_map<const Json*, Link> links_;
  bool has_shared_parts_ = false;
  std::map<FieldPath, std::size_t> positions_;
  std::vector<Problem> problems_;
};

}  // namespace rendergate::validation::rules
