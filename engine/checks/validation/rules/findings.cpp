#include "engine/checks/validation/rules/findings.h"

namespace rendergate::validation::rules {

void Findings::link(const Json& child, Link to_parent) {
  has_shared_parts_ = !links_.emplace(&child, to_parent).second || has_shared_parts_;
  link_children(child);
}

void Findings::link_children(const Json& parent) {
  for (const auto& [key, member] : members_of(parent)) {
    link(member, {&parent, &key, 0});
  }
  std::size_t index = 0;
  for (const Json& item : items_of(parent)) {
    link(item, {&parent, nullptr, index++});
  }
}

FieldPath Findings::path_of(const Json& value) {
  if (links_.empty()) {
    link_children(*root_);
  }
  std::vector<FieldPath::Step> steps;
  for (auto link = links_.find(&value); link != links_.end(); link = links_.find(link->second.parent)) {
    if (link->second.key != nullptr) {
      steps.emplace_back(*link->second.key);
    } else {
      steps.emplace_back(link->second.index);
    }
  }
  std::ranges::reverse(steps);
  return FieldPath(std::move(steps));
}

void Findings::add(Problem problem) {
  const auto [known, is_new] = positions_.try_emplace(problem.path, problems_.size());
  if (is_new) {
    problems_.push_back(std::move(problem));
  } else if (problem.weight < problems_[known->second].weight) {
    problems_[known->second] = std::move(problem);
  }
}

}  // namespace rendergate::validation::rules
