#include "engine/policies/kyverno/webhook.h"

#include "engine/base/regex.h"
#include "engine/kube/api/model.h"
#include "engine/kube/facts/served_apis.h"
#include "engine/policies/kyverno/kind_selector.h"

namespace rendergate::kyverno {
namespace {

constexpr std::size_t kLongestPolicyName = 63;
constexpr std::int64_t kLongestWebhookTimeout = 30;
constexpr std::string_view kTurnBackgroundOff = "; set spec.background to false";

// A value of the policy, with its place. What is absent reads as null.
struct Part {
  const Json* value;
  FieldPath path;

  Part operator[](std::string_view key) const { return {&field(*value, key), path / key}; }
  bool present() const { return !value->is_null(); }
  bool filled() const { return value->is_string() ? !text().empty() : !value->empty(); }
  const std::string& text() const { return text_of(*value); }

  std::vector<Part> items() const {
    std::vector<Part> parts;
    for (const Json& item : items_of(*value)) {
      parts.push_back({&item, path / parts.size()});
    }
    return parts;
  }

  std::ptrdiff_t count_filled(std::initializer_list<std::string_view> keys) const {
    return std::ranges::count_if(keys, [&](std::string_view key) { return (*this)[key].filled(); });
  }

  std::ptrdiff_t count_present(std::initializer_list<std::string_view> keys) const {
    return std::ranges::count_if(keys, [&](std::string_view key) { return !field(*value, key).is_null(); });
  }
};

// Calls `visit` for each {{ variable }} that has no other inside it, except below the skipped keys.
void for_each_variable(const Part& part, std::initializer_list<std::string_view> skipped,
                       const std::function<void(const Part&, std::string_view)>& visit) {
  static const Regex kVariable(R"((\\?)\{\{-?([^{}]*)\}\})");
  if (has_substring(part.text(), "{{")) {
    for (const Regex::Match& match : kVariable.find_all(part.text())) {
      if (match[1].empty()) {
        visit(part, trim(match[2]));
      }
    }
  }
  for (const Part& item : part.items()) {
    for_each_variable(item, skipped, visit);
  }
  for (const auto& [key, member] : members_of(*part.value)) {
    if (!one_of(key, skipped)) {
      for_each_variable(part[key], skipped, visit);
    }
  }
}

void add_context_names(const Json& value, Strings& names) {
  for (const Json& entry : items_at(value, "context")) {
    names.push_back(text_at(entry, "name"));
  }
  for_each_child(value, [&](const Json& child) { add_context_names(child, names); });
}

// The entries of `any` and `all`, or else the block itself.
std::vector<Part> filters_of(const Part& block) {
  std::vector<Part> filters = block["any"].items();
  std::ranges::move(block["all"].items(), std::back_inserter(filters));
  return filters.empty() ? std::vector{block} : filters;
}

class WebhookCheck {
 public:
  WebhookCheck(const Json& policy, const Cluster& cluster, Outcomes& found)
      : root_{&policy, {}},
        spec_(root_["spec"]),
        namespace_(kind_of(policy) == "Policy" ? namespace_of(policy) : ""),
        in_background_(!is_false(*spec_["background"].value)),
        cluster_(cluster),
        found_(found) {}

  void check() {
    check_policy();
    std::set<std::string> names;
    for (const Part& rule : spec_["rules"].items()) {
      refuse_if(!names.insert(rule["name"].text()).second, rule["name"], "another rule has this name");
      check_rule(rule);
    }
  }

 private:
  void refuse_if(bool broken, const Part& part, std::string_view message) {
    if (broken) {
      found_.push_back(webhook_refusal(part.path, std::string(message)));
    }
  }

  void require(const Part& part) { refuse_if(!part.filled(), part, "is required"); }

  void check_policy() {
    const Part name = root_["metadata"]["name"];
    refuse_if(name.text().size() > kLongestPolicyName, name, "may have at most 63 characters");
    const Part autogen = root_["metadata"]["annotations"]["pod-policies.kyverno.io/autogen-controllers"];
    refuse_if(autogen.text() == "all", autogen, "cannot be all; remove the annotation");
    const Part webhook = spec_["webhookConfiguration"];
    for (const auto& [old, current] :
         {std::pair{"webhookTimeoutSeconds", "timeoutSeconds"}, {"failurePolicy", "failurePolicy"}}) {
      refuse_if(spec_[old].present() && webhook[current].present(), spec_[old],
                concat("cannot stand beside webhookConfiguration.", current, "; remove it"));
    }
    for (const Part& timeout : {spec_["webhookTimeoutSeconds"], webhook["timeoutSeconds"]}) {
      const std::int64_t seconds = integer_of(*timeout.value, 1);
      refuse_if(seconds < 1 || seconds > kLongestWebhookTimeout, timeout, "must be from 1 to 30");
    }
    const Part on_update = spec_["generateExistingOnPolicyUpdate"];
    refuse_if(on_update.present(), on_update, "is no longer allowed; use generateExisting in the rule");
    const Part overrides = spec_["validationFailureActionOverrides"];
    refuse_if(!namespace_.empty() && overrides.filled(), overrides, "is only for a ClusterPolicy");
    refuse_if(!at_admission() && !in_background_, spec_["admission"], "cannot be false when background is too");
  }

  bool at_admission() const { return !is_false(*spec_["admission"].value); }

  void check_rule(const Part& rule) {
    refuse_if(rule.count_filled({"validate", "mutate", "generate", "verifyImages"}) != 1, rule,
              "needs exactly one of validate, mutate, generate and verifyImages");
    refuse_if(!at_admission() && !rule["validate"].filled(), rule, "must validate, since spec.admission is false");
    refuse_if(rule["imageExtractors"].present() && !rule["verifyImages"].filled(), rule["imageExtractors"],
              "is only for a rule with verifyImages");
    check_matching(rule);
    check_context(rule);
    check_variable_names(rule);
    if (rule["validate"].filled()) {
      check_validation(rule);
    }
    if (rule["mutate"].filled()) {
      check_mutation(rule["mutate"]);
    }
    if (rule["generate"].filled()) {
      check_generation(rule["generate"]);
    }
  }

  void check_matching(const Part& rule) {
    for (const Part& block : {rule["match"], rule["exclude"]}) {
      refuse_if(block["any"].filled() && block["all"].filled(), block, "cannot have both any and all");
      refuse_if((block["any"].filled() || block["all"].filled()) && block["resources"].filled(), block,
                "cannot have resources beside any or all");
      for_each_variable(block, {}, [&](const Part& place, std::string_view /*variable*/) {
        refuse_if(true, place, "match and exclude cannot have variables; use preconditions");
      });
      for (const Part& filter : filters_of(block)) {
        check_users(filter);
        check_resources(filter["resources"], rule);
      }
    }
    for (const Part& filter : filters_of(rule["match"])) {
      require(filter["resources"]["kinds"]);
    }
    for (const Part& excluded : rule["exclude"]["any"].items()) {
      refuse_if(contains(items_at(*rule.value, "match", "any"), *excluded.value), excluded,
                "is the same as an entry of match, which then matches nothing");
    }
  }

  void check_users(const Part& filter) {
    for (const char* key : {"roles", "clusterRoles", "subjects"}) {
      refuse_if(in_background_ && filter[key].filled(), filter[key],
                concat("a background scan has no user", kTurnBackgroundOff));
    }
    for (const Part& role : filter["roles"].items()) {
      refuse_if(split(role.text(), ":").size() != 2, role, "must be written as namespace:name");
    }
    for (const Part& subject : filter["subjects"].items()) {
      require(subject["kind"]);
      require(subject["name"]);
      if (subject["kind"].text() == "ServiceAccount") {
        require(subject["namespace"]);
      }
    }
  }

  void check_resources(const Part& resources, const Part& rule) {
    refuse_if(resources["name"].filled() && resources["names"].filled(), resources, "cannot have both name and names");
    const Part selector = resources["selector"];
    refuse_if(selector.present() && !selector["matchLabels"].filled() && !selector["matchExpressions"].filled(),
              selector, "needs matchLabels or matchExpressions");
    refuse_if(!namespace_.empty() && resources["namespaces"].filled(), resources["namespaces"],
              "a Policy cannot name namespaces, since it is for its own; use a ClusterPolicy");
    const std::vector<Part> kinds = resources["kinds"].items();
    for (const Part& kind : kinds) {
      const KindSelector selected = KindSelector::parse(kind.text());
      const auto builtin = builtin_kinds_named(selected.kind);
      refuse_if(!namespace_.empty() && kind.text() == selected.kind && !builtin.empty() &&
                    builtin.front().scope == ApiKind::Scope::cluster,
                kind, "a Policy cannot name a kind that has no namespace; use a ClusterPolicy");
      refuse_if(
          in_background_ && rule["validate"].filled() && !builtin.empty() && !one_of(selected.subresource, {"", "*"}),
          kind, concat("a background scan cannot validate a subresource", kTurnBackgroundOff));
      if (kind.text() == "*") {
        refuse_if(in_background_, kind, concat("a background scan cannot cover every kind", kTurnBackgroundOff));
        refuse_if(kinds.size() > 1, kind, "* must be the only kind");
        refuse_if(rule["generate"].filled() || rule["verifyImages"].filled() || rule["validate"]["foreach"].present(),
                  kind, "* cannot be used with generate, verifyImages or validate.foreach");
      }
    }
  }

  void check_context(const Part& rule) {
    refuse_if(rule["context"].filled() && rule["validate"]["cel"].filled(), rule["context"],
              "cannot be used with validate.cel");
    for (const Part& entry : rule["context"].items()) {
      require(entry["name"]);
      refuse_if(
          one_of(split(entry["name"].text(), ".").front(),
                 {"images", "request", "serviceAccountName", "serviceAccountNamespace", "element", "elementIndex"}),
          entry["name"], "is the name of a built-in variable");
      refuse_if(entry.count_present({"configMap", "apiCall", "globalReference", "imageRegistry", "variable"}) != 1,
                entry, "needs exactly one of configMap, apiCall, globalReference, imageRegistry and variable");
      if (entry["configMap"].present()) {
        require(entry["configMap"]["name"]);
        require(entry["configMap"]["namespace"]);
      }
      const Part variable = entry["variable"];
      if (variable.present() && !variable["jmesPath"].filled()) {
        refuse_if(!variable["value"].present(), variable, "needs a value or a jmesPath");
        refuse_if(variable["default"].present(), variable["default"], "needs a jmesPath");
      }
      refuse_if(entry["apiCall"]["urlPath"].filled() && entry["apiCall"]["service"].present(), entry["apiCall"],
                "cannot have both urlPath and service");
    }
  }

  void check_variable_names(const Part& rule) {
    // Kyverno looks for these anywhere in a variable, and lets any call of a function pass.
    static const Regex kBuiltIn(R"(request|serviceAccountName|element|@|image|target\.|[a-z_0-9]\()");
    static const Regex kOfUser(
        R"((^|[^.])(serviceAccountName|serviceAccountNamespace|request\.(userInfo|roles|clusterRoles))\b)");
    const bool has_no_user =
        in_background_ && std::ranges::none_of(items_at(*spec_.value, "rules"), [](const Json& each) {
          return !field(each, "mutate", "targets").empty();
        });
    Strings defined;
    add_context_names(*rule.value, defined);
    for_each_variable(rule, {"match", "exclude", "verifyImages"}, [&](const Part& place, std::string_view variable) {
      const bool is_defined = kBuiltIn.found_in(variable) || std::ranges::any_of(defined, [&](const std::string& name) {
                                return has_substring(variable, name);
                              });
      refuse_if(!is_defined && !variable.empty(), place,
                concat("the variable ", brief(variable), " is neither built in nor in the rule's context"));
      refuse_if(has_no_user && kOfUser.found_in(variable), place,
                concat("a background scan has no user for the variable ", brief(variable), kTurnBackgroundOff));
    });
  }

  void check_validation(const Part& rule) {
    const Part validate = rule["validate"];
    const auto ways = validate.count_present({"pattern", "anyPattern", "deny", "foreach", "podSecurity", "cel"});
    refuse_if(ways > 1 || (ways == 0 && validate.count_present({"manifests", "assert"}) == 0), validate,
              "needs exactly one of pattern, anyPattern, deny, foreach, podSecurity and cel");
    for (const Part& loop : validate["foreach"].items()) {
      require(loop["list"]);
      refuse_if(loop.count_present({"pattern", "anyPattern", "deny", "foreach"}) != 1, loop,
                "needs exactly one of pattern, anyPattern, deny and foreach");
    }
    const Part cel = validate["cel"];
    refuse_if(rule["celPreconditions"].present() && !cel.present(), rule["celPreconditions"], "needs validate.cel");
    if (cel["paramKind"].present() || cel["paramRef"].present()) {
      require(cel["paramKind"]);
      require(cel["paramRef"]["parameterNotFoundAction"]);
    }
  }

  void check_mutation(const Part& mutate) {
    refuse_if(mutate.count_filled({"foreach", "patchStrategicMerge", "patchesJson6902"}) > 1, mutate,
              "may have only one of foreach, patchStrategicMerge and patchesJson6902");
    const bool on_policy_update =
        is_true(*spec_["mutateExistingOnPolicyUpdate"].value) || is_true(*mutate["mutateExistingOnPolicyUpdate"].value);
    refuse_if(on_policy_update && !mutate["targets"].filled(), mutate["targets"],
              "is required with mutateExistingOnPolicyUpdate");
    for (const Part& target : mutate["targets"].items()) {
      refuse_if(target["namespace"].filled() && is_foreign(target["namespace"]), target["namespace"],
                "a Policy can change objects only in its own namespace");
    }
  }

  bool is_foreign(const Part& namespace_name) const {
    return !namespace_.empty() && namespace_name.text() != namespace_;
  }

  void check_generation(const Part& generate) {
    refuse_if(generate.count_filled({"data", "clone", "cloneList", "foreach"}) > 1, generate,
              "may have only one of data, clone, cloneList and foreach");
    for (const Part& target : generate["foreach"].present() ? generate["foreach"].items() : std::vector{generate}) {
      refuse_if(is_foreign(target["namespace"]), target["namespace"],
                "a Policy can generate objects only in its own namespace, and must name it");
      if (target["cloneList"]["kinds"].filled()) {
        continue;
      }
      for (const char* key : {"apiVersion", "kind", "name"}) {
        require(target[key]);
      }
      const GroupKind kind = group_kind_of(*target.value);
      if (preferred_version(kind) != nullptr || find_definition(cluster_, kind) != nullptr) {
        const bool namespaced = cluster_.kind_info(kind).namespaced;
        refuse_if(namespaced != target["namespace"].filled(), target["namespace"],
                  namespaced ? "is required" : "cannot be set for a kind that has no namespace");
      }
    }
  }

  Part root_;
  Part spec_;

  // Empty for a ClusterPolicy.
  std::string namespace_;
  bool in_background_;
  const Cluster& cluster_;
  Outcomes& found_;
};

}  // namespace

Outcome webhook_refusal(FieldPath path, std::string message, Status status) {
  return {{status, enforced(status), Check::admission, "kyverno", "policy-webhook", std::move(message),
           status == Status::fail ? "Kyverno would refuse the policy" : "Kyverno may refuse the policy"},
          std::move(path)};
}

void check_as_webhook(const Json& policy, const Cluster& cluster, Outcomes& found) {
  WebhookCheck(policy, cluster, found).check();
}

}  // namespace rendergate::kyverno
