#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/gate/judgement.h"
#include "plugin/system/files.h"

namespace rendergate::follow {

// What one app, or the root, would put into its cluster. It is what a change is compared by.
struct AppliedApp {
  // What its results carry as `app`, and what identifies it in another commit, where that may differ.
  std::string id;
  std::string key;

  // The keys of the apps above it.
  Strings ancestors;

  // Equal for apps that deploy to one cluster.
  std::string cluster;
  Json declaration;
  std::vector<fs::path> folders;
  bool is_rendered = true;

  struct Object {
    ResourceId id;
    Document document;

    // The API server would refuse it, so it was never there.
    bool is_invalid = false;

    // A mutation wrote what it read from a Secret.
    bool is_sensitive = false;
  };
  std::vector<Object> objects;

  // What Flux neither applies nor prunes, without versions.
  std::set<ResourceId> left_alone;

  // Takes the documents out of the app's judgement.
  void take_objects(Judgement& judgement);
};

// The objects of the base commit, by cluster and name. The apps must outlive it.
class OldObjects {
 public:
  explicit OldObjects(const std::vector<AppliedApp>& apps);

  // Those that the objects of a render may update, whichever app had them. Each names its namespace.
  Documents updated_by(const Documents& render, const std::string& cluster, std::string_view default_namespace) const;

 private:
  using Key = std::tuple<std::string_view, GroupKind, std::string_view, std::string_view>;

  std::map<Key, const AppliedApp::Object*> objects_;
};

}  // namespace rendergate::follow
