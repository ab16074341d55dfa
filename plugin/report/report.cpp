#include "plugin/report/report.h"

#include <array>

#include "engine/base/error.h"

namespace rendergate {
namespace {

constexpr std::array<ReportFormat, 6> kReportFormats{{
    {"text", text_report},
    {"json", json_report},
    {"markdown"},
    {"sarif"},
    {"junit"},
    {"policyreport"},
}};

}  // namespace

const ReportFormat& find_report_format(std::string_view name) {
  std::vector<std::string_view> built;
  for (const ReportFormat& format : kReportFormats) {
    if (format.write == nullptr) {
      continue;
    }
    if (format.name == name) {
      return format;
    }
    built.push_back(format.name);
  }
  const bool known = std::ranges::find(kReportFormats, name, &ReportFormat::name) != kReportFormats.end();
  throw Error(concat("the format ", quote(name), known ? " is not supported yet" : " is unknown", "; the formats are ",
                     join(built, ", ")));
}

}  // namespace rendergate
