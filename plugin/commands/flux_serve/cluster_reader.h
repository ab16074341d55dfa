// What a judgement reads from the cluster beside its request: variables, values, and the artifacts of sources.
#pragma once

#include <map>

#include "plugin/gitops/flux/live_cluster.h"
#include "plugin/kubeapi/client.h"

namespace rendergate::flux::serve {

inline constexpr std::string_view kSourceVersion = "source.toolkit.fluxcd.io/v1";

// Changes when the object, or its absence, may change a judgement.
std::string fingerprint_of(const std::optional<Json>& object);

class ClusterReader : public LiveCluster {
 public:
  // Unless `only_namespace` is empty, nothing of another namespace is read.
  ClusterReader(std::function<std::shared_ptr<const kubeapi::Client>()> connect, std::string only_namespace)
      : connect_(std::move(connect)), only_namespace_(std::move(only_namespace)) {}

  const Json* find(GroupKind kind, const std::string& namespace_name, const std::string& name) override;
  std::optional<fs::path> files_of(const Json& source) override;

  // Unpacks the `status.artifact` of a source. Throws Error unless it has the digest that is stated there.
  fs::path download(const Json& source);

  // A fingerprint for the path of each object that was asked for.
  StringMap looked_up() const;

  // The text with each downloaded file named from the root of its source.
  std::string without_scratch_paths(std::string text) const;

 private:
  bool may_read(const std::string& namespace_name) const {
    return only_namespace_.empty() || namespace_name == only_namespace_;
  }

  std::function<std::shared_ptr<const kubeapi::Client>()> connect_;

  // Null until something is read, since most judgements need no cluster.
  std::shared_ptr<const kubeapi::Client> client_;
  std::string only_namespace_;
  std::map<std::string, std::optional<Json>> objects_;

  // By digest.
  std::map<std::string, TemporaryFolder> downloads_;
};

}  // namespace rendergate::flux::serve
