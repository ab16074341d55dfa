#include "engine/checks/validation/custom/resource.h"

#include <set>

#include "engine/checks/validation/custom/cel_rules.h"
#include "engine/checks/validation/custom/coercion.h"
#include "engine/checks/validation/custom/values.h"
#include "engine/checks/validation/rules/common.h"
#include "engine/checks/validation/schema/shapes.h"
#include "engine/kube/api/applied_over.h"
#include "engine/kube/object/encrypted.h"

namespace rendergate::validation::custom {
namespace {

constexpr int kRatchetsSince = 30;
constexpr std::size_t kLongestNamePrefix = 58;

NameProblem an_api_version(std::string_view text) {
  return std::ranges::count(text, '/') > 1 ? NameProblem("must be a version, or a group and a version") : std::nullopt;
}

NameProblem a_kind_in_any_case(std::string_view text) { return dns_1035_label_problem(ascii_lower(text)); }

class ResourceCheck {
 public:
  ResourceCheck(const Submission& submission, const Json& definition, const Json& version)
      : submission_(submission),
        definition_(definition),
        version_(version),
        schema_(field(version, "schema", "openAPIV3Schema")),
        release_(submission.cluster.version()) {}

  // Validates the manifest, or what an apply makes of it.
  void run(Json object) {
    if (schema::is_sops_record(object, "sops") && member_schema(schema_, "sops").is_null()) {
      object.erase("sops");
    }
    if (name_of(object).empty()) {
      ensure_field(object, "metadata", "name") =
          concat(name_or_prefix_of(object).substr(0, kLongestNamePrefix), "bcdfg");
    }
    for (Violation& unknown : coerce(object)) {
      const Apply::Mode mode =
          unknown.kind == Violation::Kind::always ? submission_.apply.mode : Apply::Mode::client_side;
      found_.push_back(schema::unknown_field_outcome(mode, std::move(unknown.path), std::move(unknown.message)));
    }
    const Json old = old_object();
    const Place root{object, schema_, Level::resource, old.is_null() ? nullptr : &old};
    Violations violations = check_values(root, release_);
    keeps_duplicates_ = !old.is_null() && has_duplicates(violations) &&
                        has_duplicates(check_values({old, schema_, Level::resource}, release_));
    for (Violation& violation : violations) {
      if (is_server_side() && violation.kind == Violation::Kind::wrong_value && violation.path.in(object).is_null()) {
        violation.message += "; leave it out, since a server-side apply keeps a null";
        adds_null_ = adds_null_ || !violation.path.in(old).is_structured();
      }
    }
    check_embedded(root, violations);
    check_replicas(object, violations);
    // Rules may rely on the schema, so the API server does not run them on a value that breaks it.
    fits_schema_ = report(std::move(violations), "schema");
    if (fits_schema_) {
      report(check_rules(root), "validation");
    }
  }

  // Whether the denials may be only because the manifest leaves out what the live object has.
  bool live_object_may_help() const {
    return submission_.old_is_live && submission_.apply.mode != Apply::Mode::replace && is_denied() && !adds_null_ &&
           (fits_schema_ || is_server_side());
  }

  bool is_denied() const {
    return std::ranges::any_of(found_, [](const Outcome& each) { return each.finding.status == Status::fail; });
  }

  // Null for a create. An old object of another version would need the CRD's webhook, which the gate cannot call.
  Json old_object() const {
    const Json* written = submission_.old_object;
    if (written == nullptr || submission_.old_is_bare() ||
        (field(*written, "apiVersion") != field(submission_.object, "apiVersion") &&
         text_at(definition_, "spec", "conversion", "strategy") == "Webhook")) {
      return {};
    }
    Json old = *written;
    coerce(old);
    return old;
  }

  Outcomes take_found() { return std::move(found_); }

 private:
  static bool has_duplicates(const Violations& violations) {
    return std::ranges::count(violations, Violation::Kind::duplicate, &Violation::kind) > 0;
  }

  // A fact that lacks a required field is an outline, so a rule must also fail if what it leaves out is unchanged.
  Violations check_rules(const Place& root) const {
    Violations violations = check_cel_rules(root);
    if (violations.empty() || root.old == nullptr || !submission_.old_is_live ||
        std::ranges::count(check_values({*root.old, schema_, Level::resource}, release_),
                           Violation::Kind::missing_field, &Violation::kind) == 0) {
      return violations;
    }
    Json completed = applied_over(root.value, submission_.old_as_written());
    coerce(completed);
    std::set<std::pair<std::string, std::string>> certain;
    for (const Violation& each : check_cel_rules({root.value, schema_, Level::resource, &completed})) {
      certain.emplace(each.path.describe(), each.message);
    }
    std::erase_if(violations, [&](const Violation& each) {
      return !certain.contains({each.path.describe(), each.message});
    });
    return violations;
  }

  bool is_server_side() const { return submission_.apply.mode == Apply::Mode::server_side; }

  // Makes the object what the API server validates, and gives the fields that it drops.
  Violations coerce(Json& object) const {
    Violations unknown;
    if (!is_true(field(definition_, "spec", "preserveUnknownFields"))) {
      unknown = prune(object, schema_, Level::resource);
    }
    // A server-side apply does not pass through the step that drops them.
    if (!is_server_side()) {
      drop_nulls(object, schema_);
    }
    set_defaults(object, schema_);
    if (!field(version_, "subresources", "status").is_null()) {
      object.erase("status");
    }
    return unknown;
  }

  void check_embedded(const Place& place, Violations& violations) {
    visit_children(place, path_, [&](const Place& child) {
      if (child.level == Level::resource && child.value.is_object()) {
        check_embedded_resource(child.value, violations);
      }
      check_embedded(child, violations);
    });
  }

  void check_embedded_resource(const Json& value, Violations& violations) {
    schema::check_builtin_shape(submission_, path_ / "metadata", api_shape("meta.v1.ObjectMeta"), found_);
    const auto check = [](const rules::Field& resource) {
      resource["apiVersion"].required().must_be(an_api_version);
      resource["kind"].required().must_be(a_kind_in_any_case);
      const rules::Field metadata = resource["metadata"];
      metadata["name"].unless_empty().must_be(rules::a_path_segment);
      metadata["namespace"].unless_empty().must_be(rules::a_dns_label);
      rules::check_labels(metadata["labels"]);
      rules::check_annotations(metadata["annotations"]);
    };
    for (rules::Problem& problem : rules::find_problems(value, release_, rules::Values::shown, check)) {
      if (problem.weight != rules::Weight::warning) {
        violations.push_back({Violation::Kind::always, path_ / problem.path, std::move(problem.message)});
      }
    }
  }

  void check_replicas(const Json& object, Violations& violations) const {
    const std::string& dotted = text_at(version_, "subresources", "scale", "specReplicasPath");
    if (dotted.empty()) {
      return;
    }
    const FieldPath path = FieldPath::from_dotted(trim(dotted, "."));
    const Json& replicas = path.in(object);
    const std::int64_t count = integer_of(replicas, -1);
    if (!replicas.is_null() && !is_encrypted(replicas) && (count < 0 || count > rules::kLargestInt32)) {
      violations.push_back({Violation::Kind::always, path,
                            concat("is the number of replicas, so it must be between 0 and ", rules::kLargestInt32)});
    }
  }

  // Why the API server may let a violation pass, as the end of its message. Empty if it does not.
  std::string_view excuse_for(const Violation& violation) const {
    const bool ratchets =
        violation.is_unchanged && release_.minor >= kRatchetsSince && violation.kind != Violation::Kind::always;
    if (ratchets || (violation.kind == Violation::Kind::duplicate && keeps_duplicates_ && !is_server_side())) {
      return "; it passes only because the object already has it";
    }
    if (violation.kind == Violation::Kind::missing_field && is_server_side() && !submission_.apply.validates &&
        !submission_.cluster.complete()) {
      return ", unless the live object has it";
    }
    return "";
  }

  // False if the object is refused, or is known only in part.
  bool report(Violations violations, std::string_view rule) {
    bool is_sound = true;
    for (Violation& violation : violations) {
      const std::string_view excuse = excuse_for(violation);
      const bool denies = excuse.empty() && violation.kind != Violation::Kind::undecided;
      is_sound = is_sound && !denies && violation.kind != Violation::Kind::missing_field;
      Outcome outcome = decoding_outcome(
          denies ? Status::fail : Status::warn, std::move(violation.path), concat(violation.message, excuse),
          concat("The CRD ", name_of(definition_), denies ? " refuses it" : " may refuse it"));
      outcome.finding.rule = rule;
      found_.push_back(std::move(outcome));
    }
    return is_sound;
  }

  const Submission& submission_;
  const Json& definition_;
  const Json& version_;
  const Json& schema_;
  KubeVersion release_;
  Outcomes found_;
  FieldPath path_;
  bool keeps_duplicates_ = false;
  bool fits_schema_ = false;
  bool adds_null_ = false;
};

}  // namespace

void check_resource(const Submission& submission, const Json& definition, const Json& version, Outcomes& found) {
  if (!field(version, "schema", "openAPIV3Schema").is_object()) {
    return;
  }
  ResourceCheck as_written(submission, definition, version);
  as_written.run(submission.object);
  if (as_written.live_object_may_help()) {
    ResourceCheck as_applied(submission, definition, version);
    as_applied.run(applied_over(as_applied.old_object(), submission.object));
    if (!as_applied.is_denied()) {
      std::ranges::move(as_applied.take_found(), std::back_inserter(found));
      return;
    }
  }
  std::ranges::move(as_written.take_found(), std::back_inserter(found));
}

}  // namespace rendergate::validation::custom
