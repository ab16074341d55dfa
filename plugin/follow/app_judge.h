#pragma once

#include <functional>
#include <map>
#include <vector>

#include "engine/gate/gate.h"
#include "plugin/follow/sync_order.h"

namespace rendergate::follow {

// Judges each app among what the others have put into the cluster by then.
class AppJudge {
 public:
  // All three must outlive it.
  AppJudge(const Gate& gate, const Settings& settings, const SyncOrder& order);

  // Safe from several threads.
  Judgement judge(const App& app) const;

 private:
  Surroundings surroundings_of(const App& app, const std::function<bool(const App&)>& counts) const;
  void blame_later_apps(const App& app, Judgement& judgement) const;
  void add_early_waves(const App& app, const Surroundings& surroundings, Judgement& judgement) const;

  const Gate& gate_;
  const Settings& settings_;
  const SyncOrder& order_;

  // Each app's Namespaces after their mutation, and what is generated for them.
  std::map<const App*, std::vector<Json>> settled_;
};

}  // namespace rendergate::follow
