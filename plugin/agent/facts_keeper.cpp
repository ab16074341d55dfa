#include "plugin/agent/facts_keeper.h"

#include "engine/document/yaml_writer.h"
#include "engine/kube/object/resource.h"
#include "plugin/system/replace_file.h"

namespace rendergate::agent {
namespace {

// Gives whether the text is new. Either way, the file's time is now.
bool confirm_file(const fs::path& file, const std::string& text) {
  if (fs::exists(file) && fs::file_size(file) == text.size() && read_file(file, file.string()) == text) {
    fs::last_write_time(file, fs::file_time_type::clock::now());
    return false;
  }
  require_input_size(text.size(), file.string());
  replace_file(file, text);
  return true;
}

std::string applications_text(const snapshot::Snapshot& facts) {
  Json::array_t items;
  std::ranges::copy_if(facts.objects, std::back_inserter(items), [](const Json& object) {
    return group_kind_of(object).group == "argoproj.io" && one_of(kind_of(object), {"Application", "AppProject"});
  });
  return to_yaml({{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(items)}});
}

}  // namespace

FactsKeeper::FactsKeeper(KeptCluster kept, Strings more_kinds)
    : kept_(std::move(kept)), cluster_(kept_.client), more_kinds_(std::move(more_kinds)) {}

Reach FactsKeeper::update() {
  const bool has_failed_before = std::exchange(is_behind_, true);
  snapshot::Snapshot facts = snapshot::take(cluster_, more_kinds_);
  cluster_.drop_unused();
  log_new_warnings(std::move(facts.warnings));

  const bool was_there = fs::exists(kept_.facts_file);
  if (!kept_.applications_file.empty()) {
    confirm_file(kept_.applications_file, applications_text(facts));
  }
  if (confirm_file(kept_.facts_file, facts.text())) {
    service::log(concat("wrote ", kept_.facts_file.string(), ": ", count_of(facts.objects.size(), "object")));
  }

  FactsDigest digest(facts);
  // A file that is there at the start is an earlier agent's, which may have ended with refreshes still to make.
  Reach reach = written_ ? digest.reach_of_changes_since(*written_) : Reach{.every_app = was_there};
  // Apps may have failed because the facts were missing or too old.
  reach.failing_apps |= !was_there || has_failed_before;
  is_behind_ = false;
  written_ = std::move(digest);
  return reach;
}

void FactsKeeper::log_new_warnings(Strings warnings) {
  for (const std::string& warning : warnings) {
    if (!contains(warnings_, warning)) {
      service::log(concat("warning: ", kept_.facts_file.string(), ": ", warning));
    }
  }
  warnings_ = std::move(warnings);
}

}  // namespace rendergate::agent
