#include "plugin/report/printable.h"
#include "plugin/report/reasons.h"
#include "plugin/report/report.h"

namespace rendergate {
namespace {

// A longer path does not widen the column for the others.
constexpr std::size_t kWidestPathColumn = 72;

enum class Ink { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

// All that users wrote goes through here or through `printable`.
std::string painted(std::string_view text, Ink ink, const ReportStyle& style) {
  return style.colour ? concat("\x1b[", static_cast<int>(ink), 'm', printable(text), "\x1b[0m") : printable(text);
}

std::string with_full_stop(std::string text) {
  if (!text.empty() && !contains(std::string_view(".!?"), text.back())) {
    text += '.';
  }
  return text;
}

// The word that leads a reason, and its colour.
std::pair<std::string_view, Ink> status_label(const Finding& finding) {
  const Ink alarm = finding.blocking ? Ink::red : Ink::yellow;
  switch (finding.status) {
    case Status::fail:
      return {finding.blocking ? "Denied" : "Audit", alarm};
    case Status::warn:
      return {finding.blocking ? "Denied (strict)" : "Warning", alarm};
    case Status::error:
      return {finding.blocking ? "Error" : "Error (not blocking)", alarm};
    case Status::unevaluated:
      return {finding.blocking ? "Unevaluated" : "Unevaluated (not blocking)", alarm};
    case Status::pass:
      return {"Passed", Ink::green};
    case Status::skip:
    case Status::unmatched:
      break;
  }
  return {"Skipped", Ink::faint};
}

// "(hostNamespaces, line 14)": what the headings above a result do not already say.
std::string row_note(const Result& result, bool name_rule) {
  Strings notes;
  if (name_rule && !result.finding.rule.empty()) {
    notes.push_back(result.finding.rule);
  }
  if (result.resource.kind.empty() && !result.file.empty()) {
    notes.push_back(result.line == 0 ? result.file : concat(result.file, ':', result.line));
  } else if (result.line != 0 && result.line != result.resource_line) {
    notes.push_back(concat("line ", result.line));
  }
  return notes.empty() ? "" : concat('(', join(notes, ", "), ')');
}

std::string reason_rows(const Reason& reason, const ReportStyle& style) {
  std::size_t width = 0;
  for (const Result* result : reason.results) {
    const std::size_t size = printable(result->path).size();
    width = size > kWidestPathColumn ? width : std::max(width, size);
  }
  const bool name_rules = !reason.has_one_rule();
  std::string out;
  for (const Result* result : reason.results) {
    std::string path = printable(result->path);
    if (!path.empty()) {
      path.resize(std::max(path.size(), width) + 2, ' ');
    }
    const std::string note = row_note(*result, name_rules);
    const std::string row = concat(path, printable(flowing_text(result->finding.message)),
                                   note.empty() ? "" : " " + painted(note, Ink::faint, style));
    if (!trim(row).empty()) {
      out += concat("    ", trim(row), '\n');
    }
  }
  return out;
}

std::string reason_text(const Reason& reason, const ReportStyle& style) {
  const Finding& finding = reason.finding();
  const auto [label, ink] = status_label(finding);
  const std::string context = with_full_stop(flowing_text(finding.context));
  std::string out = concat("  ", painted(label, ink, style), " [", printable(reason.origin()), ']',
                           context.empty() ? "" : " ", printable(context), '\n', reason_rows(reason, style));
  if (!finding.hint.empty()) {
    out += concat("  Fix: ", printable(with_full_stop(flowing_text(finding.hint))), '\n');
  }
  return out;
}

std::string change_text(const Change& change, bool audit, const ReportStyle& style) {
  std::string out =
      concat('\n', painted(change.resource.to_string(), Ink::bold, style),
             audit ? " would be mutated by " : " is mutated by ", printable(join(change.rules, ", ")), '\n');
  for (const std::string_view line : split(trim(change.diff, "\n"), "\n")) {
    if (line.starts_with('+') || line.starts_with('-')) {
      out += concat(painted(line, line.starts_with('+') ? Ink::green : Ink::red, style), '\n');
    } else if (!line.empty()) {
      out += concat(printable(line), '\n');
    }
  }
  return out;
}

std::string verdict_and_reasons(const Report& report, const ReportStyle& style) {
  const std::vector<ResourceReasons> resources = group_reasons(report.judgement);
  const Ink ink = report.judgement.denied() ? Ink::red : Ink::green;
  std::string out = concat(painted(verdict_line(report, resources), ink, style), '\n');
  for (const ResourceReasons& resource : resources) {
    out += concat('\n', painted(resource.title.empty() ? "This run" : resource.title, Ink::bold, style), '\n');
    for (const Reason& reason : resource.reasons) {
      out += reason_text(reason, style);
    }
  }
  return out;
}

}  // namespace

std::string text_reasons(const Report& report, const ReportStyle& style) {
  return report.judgement.results.empty() ? "" : verdict_and_reasons(report, style);
}

std::string text_report(const Report& report, const ReportStyle& style) {
  std::string out = verdict_and_reasons(report, style);
  for (const Change& change : report.judgement.changes) {
    if (!change.diff.empty()) {
      out += change_text(change, report.audit, style);
    }
  }
  if (!report.judgement.opaque_kinds.empty()) {
    out += concat("\nNot judged: any pods that operators make for ",
                  printable(join(report.judgement.opaque_kinds, ", ")), " (see podTemplates in the config).\n");
  }
  return out;
}

}  // namespace rendergate
