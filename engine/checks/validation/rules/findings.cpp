#include "engine/checks/validation/rules/findings.h"

namespace rendergate::validation::rules {
namespace {

FieldPath path_to(const Place* place) {
  if (place == nullptr) {
    return {};
  }
  FieldPath path = path_to(place->parent);
  path.push(place->step);
  return path;
}

}  // namespace

const Place* Findings::keep(const Place* parent, std::string_view key) {
  return &places_.emplace_front(Place{parent, std::string(key)});
}

const Place* Findings::keep(const Place* parent, std::size_t index) {
  return &places_.emplace_front(Place{parent, index});
}

void Findings::add(const Place* place, Weight weight, std::string message, std::string hint) {
  Problem problem{weight, path_to(place), std::move(message), std::move(hint)};
  const auto [known, is_new] = positions_.try_emplace(problem.path, problems_.size());
  if (is_new) {
    problems_.push_back(std::move(problem));
  } else if (problem.weight < problems_[known->second].weight) {
    problems_[known->second] = std::move(problem);
  }
}

}  // namespace rendergate::validation::rules
