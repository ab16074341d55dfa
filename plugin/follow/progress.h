#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>

namespace rendergate::follow {

// One line on standard error that counts the rendered apps, if that is a terminal. It is wiped at the end.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void set_total(std::size_t total) { total_ = total; }

  // Safe from several threads.
  void finish(std::string_view app);

 private:
  bool shown_;
  std::size_t total_ = 0;
  std::size_t finished_ = 0;
  std::mutex mutex_;
};

}  // namespace rendergate::follow
