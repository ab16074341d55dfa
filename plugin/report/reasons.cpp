#include "plugin/report/reasons.h"

#include <array>
#include <functional>
#include <map>
#include <tuple>

namespace rendergate {
namespace {

std::string resource_title(const Result& result) {
  if (result.resource.kind.empty()) {
    return "";
  }
  const std::string line = result.resource_line == 0 ? "" : concat(':', result.resource_line);
  return concat(result.resource.to_string(), result.file.empty() ? "" : concat(" (", result.file, line, ')'));
}

bool is_same_resource(const Result& a, const Result& b) {
  return a.resource == b.resource &&
         (a.resource.kind.empty() || (a.file == b.file && a.resource_line == b.resource_line));
}

using ReasonKey =
    std::tuple<Status, bool, Check, std::string_view, std::string_view, std::string_view, std::string_view>;

// With no context to head them, findings are headed by their rule.
ReasonKey reason_key(const Finding& finding) {
  const std::string_view rule = finding.context.empty() ? std::string_view(finding.rule) : "";
  return {finding.status, finding.blocking, finding.check, finding.policy, rule, finding.context, finding.hint};
}

bool is_warning(const Reason& reason) {
  const Finding& finding = reason.finding();
  return !finding.blocking && !contains(std::array{Status::pass, Status::skip, Status::unmatched}, finding.status);
}

}  // namespace

bool Reason::has_one_rule() const {
  return std::ranges::all_of(results, [&](const Result* result) { return result->finding.rule == finding().rule; });
}

std::string Reason::origin() const {
  const std::string_view policy = finding().policy.empty() ? to_string(finding().check) : finding().policy;
  return finding().rule.empty() || !has_one_rule() ? std::string(policy) : concat(policy, '/', finding().rule);
}

std::vector<ResourceReasons> group_reasons(const Judgement& judgement) {
  std::vector<ResourceReasons> resources;
  std::map<ReasonKey, std::size_t> places;
  const Result* previous = nullptr;
  for (const Result& result : judgement.results) {
    if (previous == nullptr || !is_same_resource(*previous, result)) {
      resources.push_back({.title = resource_title(result)});
      places.clear();
    }
    std::vector<Reason>& reasons = resources.back().reasons;
    const auto [place, is_new] = places.emplace(reason_key(result.finding), reasons.size());
    if (is_new) {
      reasons.emplace_back();
    }
    reasons[place->second].results.push_back(&result);
    previous = &result;
  }
  for (ResourceReasons& resource : resources) {
    std::stable_partition(resource.reasons.begin(), resource.reasons.end(),
                          [](const Reason& reason) { return reason.finding().blocking; });
  }
  std::stable_partition(resources.begin(), resources.end(), std::mem_fn(&ResourceReasons::blocks));
  return resources;
}

std::string verdict_line(const Report& report, const std::vector<ResourceReasons>& resources) {
  std::size_t denied = 0;
  std::size_t warnings = 0;
  for (const ResourceReasons& resource : resources) {
    denied += resource.blocks() && !resource.title.empty() ? 1 : 0;
    warnings += static_cast<std::size_t>(std::ranges::count_if(resource.reasons, is_warning));
  }
  const std::string total = count_of(report.resource_count, "resource");
  if (report.judgement.denied()) {
    return denied == 0 ? concat("denied: the render as a whole (", total, ')')
                       : concat("denied: ", denied, " of ", total);
  }
  const std::size_t mutated = report.audit ? 0 : report.judgement.changes.size();
  return concat("admitted: ", total, mutated == 0 ? "" : concat(", ", mutated, " mutated"),
                warnings == 0 ? "" : ", " + count_of(warnings, "warning"),
                report.audit ? " (audit mode: nothing is blocked or mutated)" : "");
}

std::string flowing_text(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(text, "\n")) {
    if (!trim(line).empty()) {
      lines.push_back(trim(line));
    }
  }
  return join(lines, " ");
}

}  // namespace rendergate
