#include "plugin/agent/verdict_record.h"

#include <unistd.h>

#include "engine/base/error.h"
#include "engine/document/cursor.h"
#include "engine/document/json_parser.h"
#include "plugin/system/environment.h"
#include "plugin/system/printable.h"
#include "plugin/system/replace_file.h"

namespace rendergate::agent {
namespace {

constexpr std::size_t kMaxRecordBytes = std::size_t{64} << 10U;
constexpr std::size_t kMaxResultsBytes = std::size_t{40} << 10U;
constexpr std::size_t kMaxMessageBytes = 2000;

fs::path verdicts_folder() { return environment_variable(kVerdictsVariable); }

Json record_json(const VerdictRecord& record) {
  const argocd::SyncCall& call = record.call;
  return {{"call",
           {{"app", call.app},
            {"project", call.project},
            {"path", call.path},
            {"destination_namespace", call.destination_namespace},
            {"revision", call.revision},
            {"release", call.release}}},
          {"verdict", record.verdict},
          {"message", record.message},
          {"began", record.began},
          {"seconds", record.seconds},
          {"blocking", record.blocking},
          {"summary", record.summary},
          {"results", record.results}};
}

std::map<std::string, std::int64_t> counts_at(const Cursor& counts) {
  std::map<std::string, std::int64_t> read;
  for (const auto& [name, count] : members_of(counts.json())) {
    read[name] = counts[name].integer();
  }
  return read;
}

VerdictRecord record_at(const Cursor& record) {
  const Cursor call = record["call"];
  return {.call = {call["app"].text(), call["project"].text(), call["path"].text(),
                   call["destination_namespace"].text(), call["revision"].text(), call["release"].text()},
          .verdict = record["verdict"].required_text(),
          .message = record["message"].text(),
          .began = record["began"].integer(),
          .seconds = record["seconds"].json().get<double>(),
          .blocking = counts_at(record["blocking"]),
          .summary = counts_at(record["summary"]),
          .results = items_at(record.json(), "results")};
}

void add_results(const Report& report, VerdictRecord& record) {
  std::size_t bytes = 0;
  for (const bool blocking : {true, false}) {
    for (const Result& result : report.judgement.results) {
      if (result.blocking != blocking || result.finding.status == Status::unmatched) {
        continue;
      }
      if (blocking) {
        ++record.blocking[std::string(to_string(result.finding.check))];
      }
      ++record.summary[std::string(policy_outcome(result))];
      if (bytes <= kMaxResultsBytes) {
        Json entry = policy_result(result);
        entry["message"] = shortened(text_at(entry, "message"), kMaxMessageBytes);
        if (bytes += to_json_text(entry).size(); bytes <= kMaxResultsBytes) {
          record.results.push_back(std::move(entry));
        }
      }
    }
  }
}

}  // namespace

bool has_agent() {
  std::error_code absent;
  return verdicts_folder().is_absolute() && fs::is_directory(verdicts_folder(), absent);
}

void VerdictRecorder::record(const argocd::SyncCall& call, const Report& report) const noexcept {
  try {
    if (has_agent()) {
      const bool is_denied = report.judgement.denied();
      VerdictRecord record{.call = call,
                           .verdict = is_denied ? "denied" : "admitted",
                           .message = is_denied ? argocd_denial(report) : text_reasons(report, {})};
      add_results(report, record);
      write(std::move(record));
    }
  } catch (const std::exception&) {
    // The verdict stands without its record.
  }
}

void VerdictRecorder::record_failure(const argocd::SyncCall& call, std::string_view problem) const noexcept {
  try {
    if (has_agent()) {
      write({.call = call, .verdict = "error", .message = argocd_failure(problem)});
    }
  } catch (const std::exception&) {
    // The failure is reported without its record.
  }
}

void VerdictRecorder::write(VerdictRecord record) const {
  record.message = shortened(trim(record.message), kMaxMessageBytes);
  record.began = std::chrono::nanoseconds(began_.time_since_epoch()).count();
  record.seconds = std::chrono::duration<double>(std::chrono::system_clock::now() - began_).count();
  const std::string text = to_json_text(record_json(record));
  if (text.size() > kMaxRecordBytes) {
    return;
  }
  const std::vector<fs::path> files = record_files_in(verdicts_folder());
  for (std::size_t oldest = 0; oldest + kMaxRecords <= files.size(); ++oldest) {
    fs::remove(files[oldest]);
  }
  replace_file(verdicts_folder() / concat(record.began, '-', ::getpid(), ".json"), text);
}

std::vector<fs::path> record_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::optional<VerdictRecord> read_record(const fs::path& file) {
  try {
    // The containers that write here run the apps' renderers. A link of theirs could lead to the agent's token.
    if (!fs::is_regular_file(fs::symlink_status(file)) || fs::file_size(file) > kMaxRecordBytes) {
      return std::nullopt;
    }
    const Document document{parse_json(read_file(file, file.string())).value_or(Json())};
    return record_at(Cursor(document));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace rendergate::agent
