#include "engine/checks/validation/pod/pod.h"
#include "engine/kube/object/pod_resources.h"

namespace rendergate::validation::rules {
namespace {

// The API server rounds each amount up to a thousandth.
std::optional<Quantity> rounded_amount(const Field& amount) {
  constexpr std::int64_t kMilli = 1'000'000;
  const auto exact = amount.quantity();
  return exact ? std::optional(exact->rounded_up(kMilli)) : std::nullopt;
}

NameProblem a_pod_level_resource(std::string_view name) {
  if (!one_of(name, {"cpu", "memory"}) && !is_huge_pages(name)) {
    return "must be cpu, memory or hugepages-SIZE, since a pod as a whole can ask for no other resource";
  }
  return a_qualified_name(name);
}

void check_whole_pages(std::string_view name, const Field& amount) {
  const Quantity page = Quantity::parse(name.substr(name.find('-') + 1)).value_or(Quantity());
  const Quantity bytes = amount.quantity().value_or(Quantity()).rounded_up(Quantity::kNanosPerUnit);
  if (page <= Quantity() || page.nanos() % Quantity::kNanosPerUnit != 0 || bytes.nanos() % page.nanos() != 0) {
    amount.invalid("must be a multiple of the page size in its key");
  }
}

bool has_cpu_or_memory(const Field& amounts) {
  return amounts.json().contains("cpu") || amounts.json().contains("memory");
}

void check_amounts(const Field& amounts, TextRule name_rule, bool has_companion) {
  for (const auto& [name, amount] : amounts.members()) {
    amount.key_must_be(name, name_rule);
    check_resource_amount(name, amount);
    if (is_huge_pages(name)) {
      check_whole_pages(name, amount);
      if (!has_companion) {
        amount.missing("huge pages need a request or a limit of cpu or memory too");
      }
    }
  }
}

void check_requirements(const Field& resources, TextRule name_rule) {
  const Field limits = resources["limits"];
  const Field requests = resources["requests"];
  const bool has_companion = has_cpu_or_memory(limits) || has_cpu_or_memory(requests);
  check_amounts(limits, name_rule, has_companion);
  check_amounts(requests, name_rule, has_companion);
  for (const auto& [name, request] : requests.members()) {
    const Quantity wanted = rounded_amount(request).value_or(Quantity());
    const bool has_limit = find_field(limits.json(), name) != nullptr;
    const std::optional<Quantity> given_limit = rounded_amount(limits[name]);
    const Quantity limit = given_limit.value_or(Quantity());
    if (limit < Quantity() || (limits[name] && !given_limit)) {
      continue;
    }
    if (!can_be_overcommitted(name) && (!has_limit || limit != wanted)) {
      request.refuse("cannot be overcommitted, so it needs a limit that equals it");
    } else if (has_limit && wanted > limit) {
      request.refuse(concat("is ", wanted.to_string(), ", above the limit of ", limit.to_string()),
                     "lower the request, or raise the limit, which may be a LimitRange's default");
    }
  }
}

void check_claims_in_use(const Field& claims, const Pod& pod) {
  Seen<std::pair<std::string_view, std::string_view>> used;
  Seen used_in_part;
  for (const Field claim : claims.items()) {
    const Field name = claim["name"].required();
    const Field request = claim["request"].unless_empty();
    request.must_be(a_dns_label);
    if (name && !pod.resource_claims.has(name.text())) {
      name.missing(concat("the pod's resourceClaims have none named ", name.shown()));
    }
    if (used.has({name.text(), ""}) || !used.add({name.text(), request.text()}) ||
        (!request && used_in_part.has(name.text()))) {
      claim.refuse("repeats an earlier entry");
    }
    used_in_part.add(name.text());
  }
}

void check_resource_claims(const Field& claims) {
  claims.must_be_unique_by("name");
  for (const Field claim : claims.items()) {
    claim["name"].required().must_be(a_dns_label);
    claim.must_set_one_of({"resourceClaimName", "resourceClaimTemplateName"});
    claim["resourceClaimName"].must_be(a_dns_subdomain);
    claim["resourceClaimTemplateName"].must_be(a_dns_subdomain);
  }
}

// What a pod asks for as a whole must cover its containers.
void check_pod_level(const Field& resources, const Pod& pod) {
  check_requirements(resources, a_pod_level_resource);
  resources["claims"].must_be_absent("for the pod as a whole");
  for (const auto& [name, total] : container_total(pod.spec.json(), "requests")) {
    if (const Field request = resources["requests"][name]; request.quantity().value_or(total) < total) {
      request.refuse(concat("is below the ", total.to_string(), " that the containers request"));
    }
  }
  for (const auto& [name, total] : container_total(pod.spec.json(), "limits")) {
    if (const Field limit = resources["limits"][name];
        is_huge_pages(name) && limit.quantity().value_or(total) < total) {
      limit.refuse(concat("is below the ", total.to_string(), " of the containers' limits"));
    }
  }
  for (const Field container : pod.spec["containers"].items()) {
    for (const auto& [name, own] : container["resources"]["limits"].members()) {
      const Field limit = resources["limits"][name];
      if (limit.quantity() && own.quantity() > limit.quantity()) {
        limit.refuse(concat("is below the limit of container ", container["name"].text(), ", ", own.shown()));
      }
    }
  }
}

}  // namespace

void check_overhead(const Field& overhead) {
  check_amounts(overhead, a_container_resource, has_cpu_or_memory(overhead));
}

void check_resources(const Pod& pod) {
  pod.for_each_container([&](const Field& container) {
    check_requirements(container["resources"], a_container_resource);
    if (const Field claims = container["resources"]["claims"].since(34)) {
      check_claims_in_use(claims, pod);
    }
  });
  check_resource_claims(pod.spec["resourceClaims"].since(34));
  check_overhead(pod.spec["overhead"]);
  if (const Field resources = pod.spec["resources"].since(34)) {
    check_pod_level(resources, pod);
  }
}

}  // namespace rendergate::validation::rules
