#include "engine/checks/validation/rules/common.h"

namespace rendergate::validation::rules {
namespace {

bool is_percentage(std::string_view text) {
  return text.size() > 1 && text.ends_with('%') && std::all_of(text.begin(), text.end() - 1, is_digit);
}

std::optional<std::int64_t> percentage_of(const Field& amount) {
  const std::string_view text = amount.text();
  return is_percentage(text) ? parse_integer(text.substr(0, text.size() - 1)) : std::nullopt;
}

bool is_native_resource(std::string_view name) { return !contains(name, '/') || has_substring(name, "kubernetes.io/"); }

bool is_object_count(std::string_view name) {
  return one_of(name, {"pods", "resourcequotas", "services", "replicationcontrollers", "secrets", "configmaps",
                       "persistentvolumeclaims", "services.nodeports", "services.loadbalancers"});
}

}  // namespace

void check_port_number(const Field& port) { port.must_be_between(1, 65535); }

void check_port_number_or_name(const Field& port) {
  check_port_number(port);
  port.must_be(a_port_name);
}

void check_protocol(const Field& protocol) { protocol.must_be_one_of({"TCP", "UDP", "SCTP"}); }

void check_count_or_percentage(const Field& amount) {
  amount.must_be_at_least(0);
  if (amount.json().is_string() && !is_percentage(amount.text())) {
    amount.invalid("must be a number without quotes, or a percentage such as 25%");
  }
}

void check_at_most_100_percent(const Field& amount) {
  check_count_or_percentage(amount);
  if (percentage_of(amount).value_or(0) > 100) {
    amount.invalid("must be at most 100%");
  }
}

bool is_zero_amount(const Field& amount) { return amount.integer(1) == 0 || percentage_of(amount) == 0; }

void check_not_negative(const Field& quantity) {
  const bool has_no_sign = !quantity.text().empty() && is_digit(quantity.text().front());
  if (!has_no_sign && quantity.quantity().value_or(Quantity()) < Quantity()) {
    quantity.invalid("must not be negative");
  }
}

void check_positive(const Field& quantity) {
  if (const auto amount = quantity.quantity(); amount && *amount <= Quantity()) {
    quantity.invalid("must be greater than 0");
  }
}

bool is_extended_resource(std::string_view name) { return !is_native_resource(name) && !name.starts_with("requests."); }

bool is_huge_pages(std::string_view name) { return name.starts_with("hugepages-"); }

bool can_be_overcommitted(std::string_view name) { return is_native_resource(name) && !is_huge_pages(name); }

NameProblem a_container_resource(std::string_view name) {
  if (one_of(name, {"cpu", "memory", "ephemeral-storage"})) {
    return std::nullopt;
  }
  if (is_huge_pages(name) || (contains(name, '/') && (is_native_resource(name) || is_extended_resource(name)))) {
    return a_qualified_name(name);
  }
  return "must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain, such as nvidia.com/gpu" +
         did_you_mean(name, {"cpu", "memory", "ephemeral-storage"});
}

NameProblem a_quota_resource(std::string_view name) {
  static const std::vector<std::string_view> kAmounts = {"cpu",
                                                         "memory",
                                                         "ephemeral-storage",
                                                         "requests.storage",
                                                         "requests.cpu",
                                                         "requests.memory",
                                                         "requests.ephemeral-storage",
                                                         "limits.cpu",
                                                         "limits.memory",
                                                         "limits.ephemeral-storage"};
  if (contains(name, '/') || is_object_count(name) || contains(kAmounts, name) || is_huge_pages(name) ||
      name.starts_with("requests.hugepages-")) {
    return a_qualified_name(name);
  }
  return "must be a resource such as requests.cpu or pods, or a count such as count/deployments.apps" +
         did_you_mean(name, kAmounts);
}

void check_resource_amount(std::string_view name, const Field& amount) {
  constexpr std::int64_t kMilli = 1'000'000;
  check_not_negative(amount);
  if ((is_extended_resource(name) || is_object_count(name)) &&
      amount.quantity().value_or(Quantity()).rounded_up(kMilli).nanos() % Quantity::kNanosPerUnit != 0) {
    amount.invalid("must be a whole number");
  }
}

}  // namespace rendergate::validation::rules
