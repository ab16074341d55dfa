#include "engine/jmespath/workspace.h"

#include <utility>

namespace rendergate::jmespath {
namespace {

// A member of a map takes a tree node and a key besides its value.
constexpr std::size_t kMemberCost = 2 * kValueCost;

void require_result_depth(std::size_t depth) {
  if (depth > kMaxResultDepth) {
    throw LimitExceeded(concat("the result is nested deeper than the nesting limit of ", kMaxResultDepth));
  }
}

}  // namespace

void refuse_cost() {
  throw LimitExceeded(concat("the expression is over the cost limit of ", kMaxEvaluationCost / kValueCost, " steps or ",
                             kMaxEvaluationCost >> 20U, " MiB of values"));
}

Value boolean_value(bool truth) {
  static const Json kTrue = true;
  static const Json kFalse = false;
  return {truth ? &kTrue : &kFalse};
}

void Workspace::charge(std::size_t cost) {
  cost_ += cost;
  if (cost_ > kMaxEvaluationCost) {
    refuse_cost();
  }
}

void Workspace::charge_for(const Json& value, std::size_t depth) {
  require_result_depth(depth);
  charge(kValueCost + text_of(value).size());
  for (const Json& item : items_of(value)) {
    charge_for(item, depth + 1);
  }
  for (const auto& [key, member] : members_of(value)) {
    charge(kMemberCost + key.size());
    charge_for(member, depth + 1);
  }
}

Value Workspace::keep(Json value) {
  charge_for(value);
  return keep_paid(std::move(value));
}

Value Workspace::keep_paid(Json value) {
  made_.push_front(std::move(value));
  return {&made_.front()};
}

Value Workspace::gather(Values items) {
  charge(kValueCost * (items.size() + 1));
  gathered_.push_front(std::move(items));
  return {.gathered = &gathered_.front()};
}

const Json& Workspace::json_of(const Value& value) {
  return *(value.gathered == nullptr && value.variables == nullptr ? value : keep_paid(copy_of(value))).json;
}

Json Workspace::copy_of(const Value& value, std::size_t depth) {
  if (value.variables != nullptr) {
    Json whole = value.variables->whole();
    charge_for(whole, depth);
    return whole;
  }
  if (value.gathered == nullptr) {
    charge_for(*value.json, depth);
    return *value.json;
  }
  require_result_depth(depth);
  charge(2 * kValueCost);
  Json::array_t items;
  items.reserve(value.size());
  for (const Value& item : *value.gathered) {
    items.push_back(copy_of(item, depth + 1));
  }
  return items;
}

Json Workspace::release(const Value& value) {
  if (value.gathered != nullptr || value.variables != nullptr) {
    return copy_of(value);
  }
  if (!made_.empty() && value.json == &made_.front()) {
    return std::move(made_.front());
  }
  return *value.json;
}

}  // namespace rendergate::jmespath
