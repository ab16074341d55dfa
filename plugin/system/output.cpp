#include "plugin/system/output.h"

#include <poll.h>
#include <sys/stat.h>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "plugin/system/descriptor.h"
#include "plugin/system/environment.h"
#include "plugin/system/watchdog.h"

namespace rendergate {
namespace {

// Gives the number of bytes written. If that is not all, errno says why.
std::size_t write_until_failure(int descriptor, std::string_view bytes) {
  std::size_t written = 0;
  while (written < bytes.size()) {
    const ssize_t count = ::write(descriptor, bytes.data() + written, bytes.size() - written);
    if (count >= 0) {
      written += static_cast<std::size_t>(count);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      break;
    }
  }
  return written;
}

// Takes the last `count` bytes back, if they are the end of a regular file.
bool take_back(int descriptor, std::size_t count) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
      ::lseek(descriptor, 0, SEEK_CUR) != status.st_size) {
    return false;
  }
  const off_t start = status.st_size - static_cast<off_t>(count);
  return ::ftruncate(descriptor, start) == 0 && ::lseek(descriptor, start, SEEK_SET) == start;
}

}  // namespace

void write_whole(int descriptor, std::string_view bytes, std::string_view name) {
  const std::size_t written = write_until_failure(descriptor, bytes);
  // A network file system reports a full disk only when the file is closed.
  if (written == bytes.size() && (bytes.empty() || ::close(::dup(descriptor)) == 0)) {
    return;
  }
  const std::string cause = system_error_text();
  const bool nothing_left = written == 0 || take_back(descriptor, written);
  throw Error(concat("cannot write to ", name, ": ", cause, nothing_left ? "" : "; what was written is incomplete"));
}

void write_standard_output(std::string_view bytes) {
  cancel_timeout();
  // A signal waits for a file to be whole. It cannot wait for a pipe, whose reader may never take the rest.
  std::optional<LeftoversLock> uninterrupted;
  if (struct stat status{}; ::fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode)) {
    uninterrupted.emplace();
  }
  write_whole(STDOUT_FILENO, bytes, "standard output");
}

void write_standard_error(std::string_view text) { write_until_failure(STDERR_FILENO, text); }

bool wants_colour(int descriptor) {
  return ::isatty(descriptor) == 1 && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

}  // namespace rendergate
