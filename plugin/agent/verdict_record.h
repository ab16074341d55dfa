#pragma once

#include <optional>

#include "plugin/gitops/argocd/sync_call.h"
#include "plugin/report/report.h"
#include "plugin/system/files.h"

// The files in which the plugin and the wrappers, which have no token, hand their verdicts to the agent.
namespace rendergate::agent {

// Names the folder of the records. The agent makes that folder, so nothing is recorded where there is no agent.
inline constexpr const char* kVerdictsVariable = "RENDERGATE_VERDICTS";

// A writer removes the oldest records beyond this number.
inline constexpr std::size_t kMaxRecords = 500;

struct VerdictRecord {
  argocd::SyncCall call;

  // "admitted", "denied", or "error" if the app could not be judged.
  std::string verdict;
  std::string message;

  // When the run began, in nanoseconds since 1970, and how long it took.
  std::int64_t began = 0;
  double seconds = 0;

  // The number of blocking results by check, and of all results by their word in a PolicyReport.
  std::map<std::string, std::int64_t> blocking;
  std::map<std::string, std::int64_t> summary;

  // As a PolicyReport holds them, those that block first. Only as many as keep the record small.
  Json::array_t results;
};

// Whether there is an agent to hand records to.
bool has_agent();

// Times one run of the plugin or a wrapper, and records how it ended. A failure to record is ignored.
class VerdictRecorder {
 public:
  void record(const argocd::SyncCall& call, const Report& report) const noexcept;
  void record_failure(const argocd::SyncCall& call, std::string_view problem) const noexcept;

 private:
  void write(VerdictRecord record) const;

  std::chrono::system_clock::time_point began_ = std::chrono::system_clock::now();
};

// The oldest first.
std::vector<fs::path> record_files_in(const fs::path& folder);

// Nothing if the file is gone, or is no record.
std::optional<VerdictRecord> read_record(const fs::path& file);

}  // namespace rendergate::agent
