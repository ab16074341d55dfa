#include "engine/kube/api/model.h"

#include <atomic>
#include <mutex>
#include <stdexcept>
#include <unordered_map>

namespace rendergate {
namespace {

constexpr auto kNamespaced = ApiKind::Scope::namespaced;
constexpr auto kCluster = ApiKind::Scope::cluster;
constexpr auto kOn = ApiKind::Default::on;
constexpr auto kOff = ApiKind::Default::off;

// The fields of a type, as `name type, name type since-until, ...`. A type is a name, a word of kScalarForms, `{}T` for
// a map, `[]T` for a list, `[key+key]T` for a list with keys and `[+]T` for a set. A patch merges into the last two,
// unless the brackets end in `~`. `bool|T` is a T or a boolean.
struct TypeRow {
  std::string_view name;
  std::string_view fields;
};

constexpr auto kKindRows = std::to_array<ApiKind>({
#include "engine/kube/api/generated/kinds.inc"
});

constexpr auto kGitOpsRows = std::to_array<GitOpsKind>({
#include "engine/kube/api/generated/gitops_kinds.inc"
});

// Sorted by name.
constexpr auto kTypeRows = std::to_array<TypeRow>({
#include "engine/kube/api/generated/types.inc"
});

constexpr auto kScalarForms = std::to_array<std::pair<std::string_view, ApiShape::Form>>({
    {"string", ApiShape::Form::string},
    {"any", ApiShape::Form::any},
    {"bool", ApiShape::Form::boolean},
    {"int32", ApiShape::Form::int32},
    {"int64", ApiShape::Form::int64},
    {"number", ApiShape::Form::number},
    {"quantity", ApiShape::Form::quantity},
    {"intstr", ApiShape::Form::int_or_string},
    {"bytes", ApiShape::Form::bytes},
    {"time", ApiShape::Form::time},
    {"microtime", ApiShape::Form::micro_time},
});

std::size_t row_of_type(std::string_view name) {
  const auto* row = std::ranges::lower_bound(kTypeRows, name, {}, &TypeRow::name);
  if (row == kTypeRows.end() || row->name != name) {
    throw std::logic_error(concat("the API model has no type ", name));
  }
  return static_cast<std::size_t>(row - kTypeRows.begin());
}

Releases parse_releases(std::string_view text) {
  const std::size_t dash = text.find('-');
  return {static_cast<int>(parse_integer(text.substr(0, dash)).value_or(0)),
          static_cast<int>(parse_integer(text.substr(dash + 1)).value_or(0))};
}

// Reads each notation once, with all the types that it reaches.
class ShapeReader {
 public:
  const ApiShape& read(std::string_view notation) {
    const auto [known, is_new] = shapes_.try_emplace(notation);
    if (is_new) {
      define(known->second, notation);
    }
    return known->second;
  }

 private:
  void define(ApiShape& shape, std::string_view notation) {
    constexpr std::string_view kOrBoolean = "bool|";
    const auto* scalar = std::ranges::find_if(kScalarForms, [&](const auto& row) { return row.first == notation; });
    if (scalar != kScalarForms.end()) {
      shape.form = scalar->second;
    } else if (notation.starts_with("{}")) {
      shape.form = ApiShape::Form::map;
      shape.element = &read(notation.substr(2));
    } else if (notation.starts_with('[')) {
      define_list(shape, notation);
    } else if (notation.starts_with(kOrBoolean)) {
      shape.form = ApiShape::Form::object_or_boolean;
      define_fields(shape, notation.substr(kOrBoolean.size()));
    } else {
      shape.form = ApiShape::Form::object;
      define_fields(shape, notation);
    }
  }

  void define_list(ApiShape& shape, std::string_view notation) {
    const std::string_view brackets = notation.substr(1, notation.find(']') - 1);
    const std::string_view keys = trim(brackets, "~");
    shape.form = ApiShape::Form::list;
    shape.element = &read(notation.substr(brackets.size() + 2));
    shape.patch_merges = !keys.empty() && keys == brackets;
    if (keys == "+") {
      shape.list_type = ApiShape::ListType::set;
    } else if (!keys.empty()) {
      shape.list_type = ApiShape::ListType::map;
      shape.keys = split(keys, "+");
    }
  }

  void define_fields(ApiShape& shape, std::string_view name) {
    const TypeRow& row = kTypeRows[row_of_type(name)];
    shape.name = row.name;
    for (const std::string_view entry : split(row.fields, ", ")) {
      if (const auto words = split(entry, " "); words.size() > 1) {
        shape.fields.push_back({words[0], &read(words[1]), words.size() > 2 ? parse_releases(words[2]) : Releases()});
      }
    }
  }

  std::map<std::string_view, ApiShape> shapes_;
};

}  // namespace

Releases modelled_releases() {
  return {
#include "engine/kube/api/generated/releases.inc"
  };
}

std::span<const ApiKind> builtin_kinds() { return kKindRows; }

std::span<const ApiKind> builtin_kinds_named(std::string_view kind) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, std::span<const ApiKind>> rows;
    for (const ApiKind& row : kKindRows) {
      std::span<const ApiKind>& named = rows[row.kind];
      named = {named.empty() ? &row : named.data(), &row + 1};
    }
    return rows;
  }();
  const auto found = kByName.find(kind);
  return found != kByName.end() ? found->second : std::span<const ApiKind>();
}

const ApiKind* preferred_version(GroupKind kind) {
  const auto rank = [](const ApiKind& row) {
    return std::pair(row.releases.until == 0, row.by_default == ApiKind::Default::on);
  };
  const ApiKind* best = nullptr;
  for (const ApiKind& row : builtin_kinds_named(kind.kind)) {
    if (row.group_kind() == kind && (best == nullptr || rank(row) >= rank(*best))) {
      best = &row;
    }
  }
  return best;
}

std::span<const GitOpsKind> gitops_kinds() { return kGitOpsRows; }

const ApiField* ApiShape::find(std::string_view key) const {
  // Few fields share a length, so this compares less text than a binary search would.
  const auto found = std::ranges::find_if(fields, [&](const ApiField& each) { return is_same_text(each.name, key); });
  return found == fields.end() ? nullptr : &*found;
}

const ApiShape& api_shape(std::string_view type_name) {
  static std::array<std::atomic<const ApiShape*>, kTypeRows.size()> finished;
  const std::size_t row = row_of_type(type_name);
  if (finished[row] == nullptr) {
    static std::mutex mutex;
    static ShapeReader reader;
    const std::scoped_lock lock(mutex);
    finished[row] = &reader.read(kTypeRows[row].name);
  }
  return *finished[row];
}

}  // namespace rendergate
