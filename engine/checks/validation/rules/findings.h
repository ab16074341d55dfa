#pragma once

#include <forward_list>
#include <map>
#include <string>
#include <string_view>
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

// One step on the way from the root of an object to a field. The root's own place is null.
struct Place {
  const Place* parent;
  FieldPath::Step step;
};

// Collects what the rules find in one object.
class Findings {
 public:
  // Keeping the place of each field that the rules look at costs more than the rules do.
  enum class Places { ignored, kept };

  Findings(KubeVersion version, Values values, Places places) : version_(version), values_(values), keeps_(places) {}

  KubeVersion version() const { return version_; }
  Values values() const { return values_; }

  // The place of a member or an element. Null if places are ignored.
  template <typename Step>
  const Place* place_below(const Place* parent, Step step) {
    return keeps_ == Places::kept ? keep(parent, step) : nullptr;
  }

  // Keeps only the first problem at each place, since the others tend to follow from it.
  void add(const Place* place, Weight weight, std::string message, std::string hint);
  std::size_t count() const { return problems_.size(); }
  std::vector<Problem> take() { return std::move(problems_); }

 private:
  [[gnu::cold]] const Place* keep(const Place* parent, std::string_view key);
  [[gnu::cold]] const Place* keep(const Place* parent, std::size_t index);

  KubeVersion version_;
  Values values_;
  Places keeps_;
  std::forward_list<Place> places_;
  std::map<FieldPath, std::size_t> positions_;
  std::vector<Problem> problems_;
};

}  // namespace rendergate::validation::rules
