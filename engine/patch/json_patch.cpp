#include "engine/patch/json_patch.h"

#include "engine/base/expression_limits.h"
#include "engine/base/limits.h"

namespace rendergate {
namespace {

// Padding a list up to a missing index must not exhaust memory.
constexpr std::int64_t kMostPadding = 10'000;

Strings parse_pointer(const std::string& pointer) {
  if (!pointer.empty() && !contains(pointer, '/')) {
    throw PatchError(concat("the path ", quote(pointer), " must start with /"));
  }
  Strings tokens;
  for (const std::string_view token : split(pointer, "/")) {
    tokens.push_back(replace_all(replace_all(token, "~1", "/"), "~0", "~"));
  }
  // Whatever stands before the first slash is ignored, as in Kubernetes' patch library.
  tokens.erase(tokens.begin());
  if (tokens.size() > kMaxDocumentDepth) {
    throw PatchError("the path is over the nesting limit");
  }
  return tokens;
}

std::optional<std::size_t> index_among(const std::string& token, std::size_t size) {
  const auto number = parse_integer(token);
  const auto count = static_cast<std::int64_t>(size);
  if (!number || *number >= count || *number < -count) {
    return std::nullopt;
  }
  return *number < 0 ? *number + count : *number;
}

Json* child_of(Json& parent, const std::string& token) {
  if (!parent.is_array()) {
    return find_writable_field(parent, token);
  }
  const auto index = index_among(token, parent.size());
  return index ? &parent[*index] : nullptr;
}

// One place in the document.
class PatchTarget {
 public:
  PatchTarget(Json& document, std::string pointer)
      : document_(document), pointer_(std::move(pointer)), tokens_(parse_pointer(pointer_)) {}

  Json* find() const { return walk(tokens_.size()); }

  Json& existing() const {
    Json* value = find();
    if (value == nullptr) {
      fail_missing();
    }
    return *value;
  }

  void make_parents() const {
    Json* parent = &document_;
    for (std::size_t i = 0; i + 1 < tokens_.size() && parent->is_structured(); ++i) {
      Json* child = child_of(*parent, tokens_[i]);
      if (child == nullptr) {
        child = parent->is_array() ? &grow(*parent, tokens_[i]) : &(*parent)[tokens_[i]];
      }
      if (child->is_null()) {
        const auto index = tokens_[i + 1] == "-" ? 0 : parse_integer(tokens_[i + 1]);
        *child = index ? Json(Json::array_t(std::clamp<std::int64_t>(*index, 0, kMostPadding))) : Json::object();
      }
      parent = child;
    }
  }

  void add(Json value) const {
    if (tokens_.empty()) {
      document_ = std::move(value);
      return;
    }
    Json& container = parent();
    if (container.is_object()) {
      container[tokens_.back()] = std::move(value);
      return;
    }
    const auto index = tokens_.back() == "-" ? container.size() : index_among(tokens_.back(), container.size() + 1);
    if (!index) {
      fail_missing();
    }
    Json::array_t& items = container.writable_items();
    items.insert(items.begin() + static_cast<std::ptrdiff_t>(*index), std::move(value));
  }

  Json take() const {
    Json value = std::move(existing());
    if (tokens_.empty()) {
      throw PatchError("the whole document cannot be removed");
    }
    Json& container = parent();
    if (container.is_object()) {
      container.erase(tokens_.back());
    } else {
      Json::array_t& items = container.writable_items();
      items.erase(items.begin() + static_cast<std::ptrdiff_t>(*index_among(tokens_.back(), items.size())));
    }
    return value;
  }

 private:
  Json* walk(std::size_t steps) const {
    Json* value = &document_;
    for (std::size_t i = 0; i < steps && value != nullptr; ++i) {
      value = child_of(*value, tokens_[i]);
    }
    return value;
  }

  Json& parent() const {
    Json* container = walk(tokens_.size() - 1);
    if (container == nullptr || !container->is_structured()) {
      fail_missing();
    }
    return *container;
  }

  Json& grow(Json& list, const std::string& token) const {
    // An empty list has no last element for -1 to name, so one is made.
    const auto index = one_of(token, {"-", "-1"}) ? std::ssize(items_of(list)) : parse_integer(token);
    if (!index || *index < 0 || *index > std::ssize(items_of(list)) + kMostPadding) {
      fail_missing();
    }
    return list[static_cast<std::size_t>(*index)];
  }

  [[noreturn]] void fail_missing() const { throw PatchError(concat("the path ", pointer_, " does not exist")); }

  Json& document_;
  std::string pointer_;
  Strings tokens_;
};

// Adds about the value's length as JSON to `carried`. Each copy or move could double the document's size or depth.
void count_carried(const Json& value, std::size_t depth, std::size_t& carried) {
  carried += 4 + text_of(value).size();
  if (depth > kMaxDocumentDepth) {
    throw PatchError("what the patch copies or moves is over the nesting limit");
  }
  if (carried > kMaxTextBytes) {
    throw PatchError(over_length_limit("what the patch copies or moves", kMaxTextBytes));
  }
  for (const Json& item : items_of(value)) {
    count_carried(item, depth + 1, carried);
  }
  for (const auto& [key, member] : members_of(value)) {
    carried += key.size();
    count_carried(member, depth + 1, carried);
  }
}

void apply_operation(Json& document, const Json& operation, PatchDialect dialect, std::size_t& carried) {
  const std::string& op = text_at(operation, "op");
  const Json& value = field(operation, "value");
  const PatchTarget target(document, text_at(operation, "path"));
  if (op == "add") {
    if (dialect == PatchDialect::kyverno) {
      target.make_parents();
    }
    target.add(value);
  } else if (op == "remove") {
    if (dialect == PatchDialect::rfc6902 || target.find() != nullptr) {
      target.take();
    }
  } else if (op == "replace") {
    target.existing() = value;
  } else if (op == "test") {
    if ((target.find() != nullptr ? *target.find() : null_json()) != value) {
      throw PatchTestFailed(concat("the test of ", text_at(operation, "path"), " does not hold"));
    }
  } else {
    const PatchTarget source(document, text_at(operation, "from"));
    count_carried(source.existing(), 0, carried);
    target.add(op == "move" ? source.take() : source.existing());
  }
}

}  // namespace

void check_json_patch(const Json& operations) {
  if (!operations.is_array()) {
    throw PatchError(concat("a JSON patch must be a list of operations, but this is ", type_phrase(operations)));
  }
  const std::vector<std::string_view> known = {"add", "remove", "replace", "move", "copy", "test"};
  for (const Json& operation : items_of(operations)) {
    const std::string& op = text_at(operation, "op");
    if (!contains(known, op)) {
      throw PatchError(concat("op ", quote(op), " is not one of ", join(known, ", "), did_you_mean(op, known)));
    }
    if (!field(operation, "path").is_string()) {
      throw PatchError(concat("the operation ", op, " needs a path"));
    }
    if (one_of(op, {"move", "copy"}) && !field(operation, "from").is_string()) {
      throw PatchError(concat("the operation ", op, " needs from"));
    }
    if (one_of(op, {"add", "replace"}) && !operation.contains("value")) {
      throw PatchError(concat("the operation ", op, " needs a value"));
    }
  }
}

Json apply_json_patch(Json document, const Json& operations, PatchDialect dialect) {
  check_json_patch(operations);
  std::size_t carried = 0;
  for (const Json& operation : items_of(operations)) {
    apply_operation(document, operation, dialect, carried);
  }
  return document;
}

}  // namespace rendergate
