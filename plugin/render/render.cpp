#include "plugin/render/render.h"

namespace rendergate {

void add_render_warnings(const Strings& warnings, const Settings& settings, Judgement& judgement) {
  std::vector<Result> results;
  for (const std::string& warning : warnings) {
    results.push_back({.finding = {.status = Status::warn,
                                   .blocking = settings.strict && !settings.audit,
                                   .check = Check::render,
                                   .message = warning}});
    judgement.summary.count(Status::warn);
  }
  judgement.results.insert(judgement.results.begin(), results.begin(), results.end());
}

}  // namespace rendergate
