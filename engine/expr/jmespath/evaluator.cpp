#include "engine/expr/jmespath/evaluator.h"

#include <span>
#include <utility>

namespace rendergate::jmespath {
namespace {

Value follow_keys(std::span<const std::string> keys, const Value& start, Budget& budget) {
  for (const std::string& key : keys) {
    budget.spend(kValueCost / 4 + key.size());
  }
  const Json* at = start.json;
  if (start.variables != nullptr) {
    const Variables::Found found = start.variables->find(keys);
    const std::size_t used = std::clamp<std::size_t>(found.keys_used, 1, keys.size());
    if (found.value == nullptr) {
      return {.missing_key = &keys[used - 1]};
    }
    at = found.value;
    keys = keys.subspan(used);
  }
  for (const std::string& key : keys) {
    if (!at->is_object()) {
      return {};
    }
    at = find_field(*at, key);
    if (at == nullptr) {
      return {.missing_key = &key};
    }
  }
  return {at};
}

Value item_at_index(const Value& list, std::int64_t index) {
  const auto size = list.is_list() ? static_cast<std::int64_t>(list.size()) : 0;
  return index < -size || index >= size ? Value() : list[static_cast<std::size_t>(index < 0 ? index + size : index)];
}

bool numbers_compare(Symbol comparator, double left, double right) {
  switch (comparator) {
    case Symbol::less:
      return left < right;
    case Symbol::less_equal:
      return left <= right;
    case Symbol::greater:
      return left > right;
    default:
      return left >= right;
  }
}

}  // namespace

Json Evaluator::run(const Node& root, const Value& input) {
  try {
    const Value result = visit(root, input);
    if (result.missing_key != nullptr && options_.missing_key_is_error) {
      throw MissingKey(concat("unknown key ", quote(*result.missing_key), " in path"));
    }
    return workspace_.release(result);
  } catch (const Fault& fault) {
    throw EvaluationError(fault.what());
  }
}

Value Evaluator::visit(const Node& node, const Value& current) {
  budget_.spend(kValueCost);
  switch (node.kind) {
    case Kind::current:
      return current;
    case Kind::literal:
      return {&node.literal};
    case Kind::path:
      return follow_keys(node.keys, current, budget_);
    case Kind::index:
      return item_at_index(current, node.bounds[0].value_or(0));
    case Kind::slice:
      return slice(node, current);
    case Kind::chain:
      return chain(node, current);
    case Kind::pipe:
      return pipe(node, current);
    case Kind::logical_or:
      return either(node, current);
    case Kind::logical_and:
      return both(node, current);
    case Kind::logical_not:
      return boolean_value(!is_truthy(visit(node.children[0], current)));
    case Kind::comparison:
      return compare(node, current);
    case Kind::flatten:
      return flatten(visit_source(node.children[0], current));
    case Kind::list_projection:
      return project(node, visit(node.children[0], current));
    case Kind::map_projection:
      return project(node, map_values(visit_source(node.children[0], current)));
    case Kind::filter_projection:
      return project(node, visit_source(node.children[0], current));
    case Kind::make_list:
      return make_list(node, current);
    case Kind::make_map:
      return make_map(node, current);
    case Kind::call:
      return call(node, current);
    case Kind::reference:
      break;
  }
  throw Fault("an &expression is only for map(), sort_by(), min_by() and max_by()");
}

Value Evaluator::visit_or_null(const Node& node, const Value& current) {
  Value value = visit(node, current);
  value.missing_key = nullptr;
  return value;
}

// Kyverno reads any error to the left of `[]`, `[?...]` and `.*` as null.
Value Evaluator::visit_source(const Node& node, const Value& current) {
  try {
    return visit(node, current);
  } catch (const Fault&) {
    if (!options_.missing_key_is_error) {
      throw;
    }
    // Unwinding takes as long as many steps.
    budget_.spend(100 * kValueCost * node.height);
    return {};
  }
}

bool Evaluator::is_truthy(const Value& value) {
  if (value.is_list()) {
    return value.size() > 0;
  }
  const Json& json = workspace_.json_of(value);
  return json.is_string() ? !text_of(json).empty() : !json.empty() && !is_false(json);
}

Value Evaluator::chain(const Node& node, Value current) {
  for (const Node& step : node.children) {
    current = visit(step, current);
    if (current.missing_key != nullptr && options_.missing_key_is_error) {
      break;
    }
  }
  return current;
}

Value Evaluator::pipe(const Node& node, Value current) {
  for (const Node& step : node.children) {
    current = visit_or_null(step, current);
  }
  return current;
}

Value Evaluator::either(const Node& node, const Value& current) {
  for (std::size_t index = 0; index + 1 < node.children.size(); ++index) {
    if (const Value value = visit(node.children[index], current); is_truthy(value)) {
      return value;
    }
  }
  return visit_or_null(node.children.back(), current);
}

Value Evaluator::both(const Node& node, const Value& current) {
  for (std::size_t index = 0; index + 1 < node.children.size(); ++index) {
    if (const Value value = visit_or_null(node.children[index], current); !is_truthy(value)) {
      return value;
    }
  }
  return visit(node.children.back(), current);
}

Value Evaluator::compare(const Node& node, const Value& current) {
  const Json& left = workspace_.json_of(visit(node.children[0], current));
  const Json& right = workspace_.json_of(visit(node.children[1], current));
  if (node.comparator == Symbol::equal || node.comparator == Symbol::not_equal) {
    if (left.type() == right.type() && left.size() == right.size()) {
      budget_.spend_on(right);
    }
    return boolean_value((left == right) == (node.comparator == Symbol::equal));
  }
  if (!left.is_number() || !right.is_number()) {
    return {};
  }
  return boolean_value(numbers_compare(node.comparator, left.get<double>(), right.get<double>()));
}

Value Evaluator::slice(const Node& node, const Value& current) {
  if (!current.is_list()) {
    return {};
  }
  const auto size = static_cast<std::int64_t>(current.size());
  const std::int64_t step = std::clamp(node.bounds[2].value_or(1), -size - 1, size + 1);
  if (step == 0) {
    throw Fault("the step of a slice cannot be 0");
  }
  const std::int64_t lowest = step < 0 ? -1 : 0;
  const std::int64_t highest = lowest + size;
  const auto place = [&](std::optional<std::int64_t> bound, std::int64_t fallback) {
    return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : fallback;
  };
  const std::int64_t stop = place(node.bounds[1], step < 0 ? lowest : highest);
  Values items;
  for (auto at = place(node.bounds[0], step < 0 ? highest : lowest); step < 0 ? at > stop : at < stop; at += step) {
    items.push_back(current[static_cast<std::size_t>(at)]);
  }
  return workspace_.gather(std::move(items));
}

Value Evaluator::flatten(const Value& list) {
  if (!list.is_list()) {
    return {};
  }
  Values items;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Value item = list[index];
    const std::size_t count = item.is_list() ? item.size() : 1;
    budget_.spend(kValueCost * (count + 1));
    for (std::size_t inner = 0; inner < count; ++inner) {
      items.push_back(item.is_list() ? item[inner] : item);
    }
  }
  return workspace_.gather(std::move(items));
}

Value Evaluator::map_values(const Value& map) {
  if (map.is_list()) {
    return {};
  }
  const Json& json = workspace_.json_of(map);
  if (!json.is_object()) {
    return {};
  }
  // Kyverno projects a null for each member before the members. It shows if a function follows: `*.to_string(@)`.
  Values values(options_.missing_key_is_error ? json.size() : 0);
  for (const auto& [key, member] : members_of(json)) {
    values.push_back({&member});
  }
  return workspace_.gather(std::move(values));
}

Value Evaluator::project(const Node& node, const Value& list) {
  if (!list.is_list()) {
    return {};
  }
  Values results;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Value item = list[index];
    if (node.kind == Kind::filter_projection && !is_truthy(visit(node.children[2], item))) {
      continue;
    }
    if (const Value result = visit(node.children[1], item); !result.is_null()) {
      results.push_back(result);
    }
  }
  return workspace_.gather(std::move(results));
}

Value Evaluator::make_list(const Node& node, const Value& current) {
  if (current.is_null()) {
    return {};
  }
  Values items;
  items.reserve(node.children.size());
  for (const Node& child : node.children) {
    items.push_back(visit_or_null(child, current));
  }
  return workspace_.gather(std::move(items));
}

Value Evaluator::make_map(const Node& node, const Value& current) {
  if (current.is_null()) {
    return {};
  }
  Json map = Json::object();
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    budget_.spend(2 * kValueCost + node.keys[index].size());
    map[node.keys[index]] = workspace_.copy_of(visit(node.children[index], current), 1);
  }
  return workspace_.keep_paid(std::move(map));
}

}  // namespace rendergate::jmespath
