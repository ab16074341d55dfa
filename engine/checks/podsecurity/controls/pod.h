#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/checks/podsecurity/standards.h"

namespace rendergate::podsecurity {

// A value in a pod, or the place of one that is missing. It knows the way there without allocating, so that a pod that
// passes pays for no paths. The pod and the keys must outlive it.
class Field {
 public:
  explicit Field(const Json& pod) : value_(&pod) {}

  Field operator[](std::string_view key) const { return child(field(*value_, key), {.key = key}); }
  std::vector<Field> items() const;

  // Marks this field as a container, so that the fields inside it can name their container.
  Field as_container() const;

  const Json& json() const { return *value_; }
  const std::string& text() const { return text_of(*value_); }
  bool present() const { return !value_->is_null(); }

  // Whether it holds anything but false, 0 or "", which Kubernetes does not tell from a missing field.
  bool is_set() const;

  FieldPath path() const;

  // The container that holds this field, or null.
  const Json* container() const { return container_; }

 private:
  static constexpr std::size_t kMaxDepth = 8;

  // One step of the field's path: a map's key, or else a list's index.
  struct Step {
    std::string_view key = {};
    std::size_t index = 0;
  };

  Field child(const Json& value, Step step) const;

  const Json* value_;
  const Json* container_ = nullptr;
  std::array<Step, kMaxDepth> steps_;
  std::size_t depth_ = 0;
};

// A pod as the controls see it, with the version of the standards that judges it.
class Pod {
 public:
  Pod(const Json& pod, KubeVersion version);

  KubeVersion version() const { return version_; }
  const Field& annotations() const { return annotations_; }
  const Field& spec() const { return spec_; }

  // All containers: init, ordinary and ephemeral.
  std::span<const Field> containers() const { return containers_; }

  // The `securityContext` of the pod, of each container, and of both, whether or not it is there.
  const Field& pod_context() const { return contexts_.front(); }
  std::span<const Field> container_contexts() const { return all_contexts().subspan(1); }
  std::span<const Field> all_contexts() const { return contexts_; }

 private:
  KubeVersion version_;
  Field annotations_;
  Field spec_;
  std::vector<Field> containers_;
  std::vector<Field> contexts_;
};

// A value that the standards allow from some version on.
struct Allowed {
  std::string_view value;
  KubeVersion since{0};
};

bool is_allowed(const Field& field, std::span<const Allowed> allowed, KubeVersion version);

// Collects the violations of one control.
class Found {
 public:
  Found(std::string_view control, Violations& violations) : control_(control), violations_(&violations) {}

  [[gnu::cold]] void add(const Field& field, std::string message);

 private:
  std::string_view control_;
  Violations* violations_;
};

// "hostNetwork is true", "runAsNonRoot is not set".
std::string state_of(std::string_view name, const Field& field);

}  // namespace rendergate::podsecurity
