#pragma once

#include <string_view>

#include "engine/gate/judgement.h"
#include "engine/gate/policy_set.h"
#include "engine/gate/settings.h"

namespace rendergate {

// Predicts what a cluster would do with a render. Built once, it can judge many, from several threads.
class Gate {
 public:
  // Policies among the facts count too. A Pod Security configuration must be inline: the engine reads no files.
  // Throws Error if a policy or a fact cannot be read.
  Gate(Settings settings, Documents policies, Documents facts);

  // `default_namespace` is for objects that name none. Throws Error if a document is no Kubernetes object.
  Judgement judge(Documents render, std::string_view default_namespace) const;

 private:
  Settings settings_;
  Cluster cluster_;
  PolicySet policies_;
};

}  // namespace rendergate
