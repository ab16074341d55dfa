#include "engine/kube/api/api_types.h"

#include <atomic>
#include <mutex>

#include "engine/kube/api/computed_defaults.h"
#include "engine/kube/api/field_rules.h"
#include "engine/kube/api/kinds.h"
#include "engine/kube/api/model.h"

namespace rendergate {
namespace {

Type::Form plain_form(ApiShape::Form form) {
  switch (form) {
    case ApiShape::Form::string:
    case ApiShape::Form::bytes:
      return Type::Form::string;
    case ApiShape::Form::boolean:
      return Type::Form::boolean;
    case ApiShape::Form::int32:
    case ApiShape::Form::int64:
      return Type::Form::integer;
    case ApiShape::Form::quantity:
      return Type::Form::quantity;
    case ApiShape::Form::int_or_string:
      return Type::Form::int_or_string;
    case ApiShape::Form::list:
      return Type::Form::list;
    case ApiShape::Form::map:
      return Type::Form::map;
    case ApiShape::Form::object:
      return Type::Form::object;
    default:
      return Type::Form::any;
  }
}

std::string name_of_type(std::string_view go_name) {
  const std::string_view last_part = go_name.substr(go_name.rfind('.') + 1);
  for (const ApiKind& kind : builtin_kinds_named(last_part)) {
    if (kind.type_name == go_name) {
      return concat(kind.group_kind().group, '/', kind.kind);
    }
  }
  // Flow control has a Subject too, which must not get the defaults of RBAC's.
  return std::string(go_name.starts_with("flowcontrol.") ? go_name : last_part);
}

const Type& convert_shape(const ApiShape& shape, std::map<const ApiShape*, Type>& types) {
  const auto [known, is_new] = types.try_emplace(&shape);
  Type& type = known->second;
  if (!is_new) {
    return type;
  }
  type.form = plain_form(shape.form);
  if (shape.element != nullptr) {
    // Set first, since the element may lead back to this list or map.
    type.element = &Type::any();
    type.element = &convert_shape(*shape.element, types);
  }
  if (shape.patch_merges) {
    type.merges = true;
    type.merge_keys.assign(shape.keys.begin(), shape.keys.end());
  }
  if (type.form == Type::Form::object) {
    type.name = name_of_type(shape.name);
    for (const ApiField& member : shape.fields) {
      type.fields.add(member.name, FieldType{&convert_shape(*member.shape, types)});
    }
    add_field_rules(type, shape.name);
    type.set_computed_defaults = computed_defaults_of(type.name);
  }
  return type;
}

const Type& type_of_shape(std::string_view type_name) {
  static std::mutex mutex;
  static std::map<const ApiShape*, Type> types;
  const ApiShape& shape = api_shape(type_name);
  const std::scoped_lock lock(mutex);
  return convert_shape(shape, types);
}

const Type& custom_resource_type() {
  static const Schema kSchema(
      "Custom: metadata CustomMeta, ...; CustomMeta: labels {}string, annotations {}string, ...");
  return *kSchema.find("Custom");
}

const Type& unmodelled_builtin_type() {
  static const Type kType = [] {
    Type type{.form = Type::Form::object, .open = true};
    type.fields.add("metadata", {&object_meta_type()});
    return type;
  }();
  return kType;
}

}  // namespace

const Type& api_type(GroupKind kind) {
  static std::vector<std::atomic<const Type*>> by_row(builtin_kinds().size());
  const ApiKind* preferred = preferred_version(kind);
  if (preferred == nullptr || preferred->type_name.empty()) {
    return is_builtin_group(kind.group) ? unmodelled_builtin_type() : custom_resource_type();
  }
  std::atomic<const Type*>& type = by_row[static_cast<std::size_t>(preferred - builtin_kinds().data())];
  if (type == nullptr) {
    type = &type_of_shape(preferred->type_name);
  }
  return *type;
}

const Type& object_meta_type() {
  static const Type& type = type_of_shape("meta.v1.ObjectMeta");
  return type;
}

const Type& pod_template_type() {
  static const Type& type = type_of_shape("core.v1.PodTemplateSpec");
  return type;
}

const Type& pod_spec_type() { return pod_template_type().member("spec"); }

}  // namespace rendergate
