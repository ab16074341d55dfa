#include "engine/document/json_parser.h"
#include "plugin/sources/cache.h"
#include "plugin/sources/chart_folder.h"
#include "plugin/sources/fetch.h"
#include "plugin/sources/url.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

std::string bare_version(const std::string& version) { return version.substr(version.starts_with('v') ? 1 : 0); }

// The name under which the user gave Helm this repository, and its credentials. Empty if there is none.
std::string added_repository(const SourceUrl& url) {
  const Completion listing = run_program({.program = "helm", .arguments = {"repo", "list", "--output=json"}});
  const Json repositories = parse_json(listing.output).value_or(Json());
  for (const Json& repository : items_of(repositories)) {
    if (SourceUrl::parse(text_of(field(repository, "url"))).identity() == url.identity()) {
      return std::string(text_of(field(repository, "name")));
    }
  }
  return "";
}

// Runs helm pull, and gives the path of the archive.
fs::path pull_chart(const std::string& url, const std::string& name, const std::string& version,
                    const fs::path& staging) {
  const SourceUrl parsed = SourceUrl::parse(url);
  const bool is_registry = one_of(parsed.scheme, {"", "oci"});
  const fs::path download = staging / "download";
  fs::create_directory(download);
  // Other runs may be writing to Helm's own cache.
  Invocation pull{.program = "helm",
                  .arguments = {"pull"},
                  .folder = download,
                  .environment = {{"HELM_CACHE_HOME", (staging / "helm").string()},
                                  {"HELM_REPOSITORY_CACHE", (staging / "helm").string()}}};
  const bool is_digest = version.starts_with("sha256:");
  if (is_registry) {
    pull.arguments.push_back(
        concat("oci://", (fs::path(parsed.host) / parsed.path / name).string(), is_digest ? '@' + version : ""));
  } else if (const std::string added = parsed.credentials.empty() ? added_repository(parsed) : ""; !added.empty()) {
    Invocation update = pull;
    update.arguments = {"repo", "update", "--", added};
    run_program(update).take_output("helm repo update");
    pull.arguments.push_back(concat(added, '/', name));
  } else {
    // Helm would want the index of every added repository, and our cache has none.
    pull.environment["HELM_REPOSITORY_CONFIG"] = (staging / "repositories.yaml").string();
    pull.arguments.insert(pull.arguments.end(), {name, "--repo=" + url});
  }
  if (!version.empty() && !(is_registry && is_digest)) {
    pull.arguments.push_back("--version=" + version);
  }
  Completion completion = run_program(pull);
  if (completion.status != 0 && is_registry && parsed.is_loopback()) {
    pull.arguments.emplace_back("--plain-http");
    completion = run_program(pull);
  }
  std::move(completion).take_output("helm pull");
  const fs::directory_iterator archive(download);
  if (archive == fs::directory_iterator()) {
    throw Error("helm pull wrote no archive");
  }
  return archive->path();
}

}  // namespace

std::optional<fs::path> fetch_chart(const std::string& url, const std::string& name, const std::string& version,
                                    Network network) {
  const SourceUrl parsed = SourceUrl::parse(url);
  if (parsed.host.empty() || one_of(parsed.scheme, {"ssh", "git", "file"})) {
    throw Error("it is neither a Helm repository nor a registry");
  }
  const SourceCache cache("charts", (fs::path(parsed.host) / parsed.path / name).string());
  const bool is_exact = version.starts_with("sha256:") || is_exact_version(version);
  if (auto cached = is_exact ? cache.find(bare_version(version)) : std::nullopt;
      cached || network == Network::offline) {
    return cached;
  }
  const TemporaryFolder staging = staging_folder();
  const fs::path chart = unpack_chart(pull_chart(url, name, version, staging.path()), staging.path() / "unpacked");
  return cache.keep(chart, bare_version(is_exact ? version : version_of_chart(chart, ".")));
}

}  // namespace rendergate
