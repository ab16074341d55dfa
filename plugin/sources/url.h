#pragma once

#include <string>
#include <string_view>

namespace rendergate {

// "scheme://user@host/path", "user@host:path" (whose scheme is ssh), "host/path" or "/path".
struct SourceUrl {
  std::string scheme;
  std::string credentials;

  // With its port.
  std::string host;

  // With no slash at either end.
  std::string path;
  std::string query;

  static SourceUrl parse(std::string_view url);

  // Equal for the spellings of one repository: in any case, over any transport, with or without ".git".
  std::string identity() const;

  bool is_loopback() const;
};

// `text`, which may be the URL itself, without the URL's credentials and query.
std::string without_credentials(std::string_view text, std::string_view url);

}  // namespace rendergate
