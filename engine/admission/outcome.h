#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/document/field_path.h"

namespace rendergate {

// What a rule made of an object.
enum class Status {
  pass,
  fail,
  warn,
  skip,
  error,
  unevaluated,
  // The rule does not concern the object. Given only to explain; it reads as "skip" and is not counted.
  unmatched,
};

// How much a finding weighs, as the cluster or the rule's author has it. Results::add turns it into a verdict.
enum class Severity {
  // Never blocks, like the failure of a policy that only audits. A finding with Status::warn weighs as a warning.
  note,
  // Blocks in strict mode.
  warning,
  // Blocks, except in audit mode.
  denial,
  // Blocks in every mode, because no output can be made.
  fatal,
};

// For a check that is always enforced: a failure is a denial.
inline Severity enforced(Status status) { return status == Status::fail ? Severity::denial : Severity::note; }

// The part of the cluster, or of the gate, that a finding comes from.
enum class Check { policy, mutation, pod_security, admission, scheduling, ordering, render, sync };

// The words of the report: "fail", "pod-security".
std::string_view to_string(Status status);
std::string_view to_string(Check check);

// What one rule says of one object.
struct Finding {
  Status status = Status::pass;
  Severity severity = Severity::note;
  Check check = Check::policy;
  std::string policy;
  std::string rule;

  // What is wrong at the field: "hostNetwork is true".
  std::string message;

  // Who says so and why, shared by the findings that belong together, as a clause with no full stop: "Pod Security
  // baseline:latest would refuse its pods, the cluster default for namespace cni". May be empty.
  std::string context;

  // How to fix it, as an instruction in lower case. May be empty.
  std::string hint;
};

// An object other than the request's that a rule makes or changes.
struct SideEffect {
  enum class Kind { generated, cloned, target };

  Kind kind;

  // As the rule leaves it.
  Json object;

  // Of a target: what it was before, and whether the patch passed, skipped or failed.
  Json before;
  Status status = Status::pass;
};

// All that one rule did with a request: what it found and where, and what it changed or made.
struct Outcome {
  Finding finding;

  // The field that the finding is about, in the request's object.
  FieldPath path;

  // The whole object after this rule, if the rule changed it.
  std::shared_ptr<const Json> patched;

  // Whether the patch is computed from the request, and so may differ from pod to pod.
  bool computed = false;

  // The rule read a Secret, so nothing that it wrote may be shown.
  bool sensitive = false;

  std::vector<SideEffect> side_effects;
};

inline std::shared_ptr<const Json> share(Json object) { return std::make_shared<const Json>(std::move(object)); }

using Outcomes = std::vector<Outcome>;

}  // namespace rendergate
