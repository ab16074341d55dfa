#include "plugin/system/replace_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <random>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "plugin/system/descriptor.h"
#include "plugin/system/files.h"
#include "plugin/system/output.h"
#include "plugin/system/watchdog.h"

namespace rendergate {

void replace_file(const fs::path& path, std::string_view bytes, unsigned permissions) {
  struct stat before {};
  const bool exists = ::stat(path.c_str(), &before) == 0;
  if (exists && !S_ISREG(before.st_mode)) {
    write_file(path, bytes);
    return;
  }
  const auto require = [&](bool succeeded) {
    if (!succeeded) {
      const std::string cause = system_error_text();
      throw Error(concat("cannot write to ", path.string(), ": ", cause));
    }
  };
  const fs::path target = exists ? fs::canonical(path) : path;
  const fs::path draft = target.parent_path() / concat(kDraftPrefix, std::random_device()());

  // A signal or the timeout waits for this, and so leaves no draft behind.
  const LeftoversLock uninterrupted;
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
  require(file.is_open());
  try {
    require(!exists || ::fchmod(file.number(), before.st_mode & ACCESSPERMS) == 0);
    write_whole(file.number(), bytes, path.string());
    require(std::rename(draft.c_str(), target.c_str()) == 0);
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

}  // namespace rendergate
