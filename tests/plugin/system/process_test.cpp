#include "plugin/system/process.h"

#include <future>

#include "tests/plugin/files.h"

namespace rendergate {

TEST_CASE("process: arguments, folder and environment reach the program as they are") {
  const Files files(StringMap{{"here/a", ""}});
  const Completion done =
      run_program({.program = "sh",
                   .arguments = {"-c", R"(printf '%s|' * "$GREETING" "$@")", "sh", "$HOME \"b\"", ""},
                   .folder = files.at("here"),
                   .environment = {{"GREETING", "hello"}}});
  CHECK(done.output == "a|hello|$HOME \"b\"||");
}

TEST_CASE("process: large input and output, from several threads") {
  const auto echo = [](char c) {
    const std::string input(1U << 20U, c);
    return run_program({.program = "cat", .input = input}).output == input;
  };
  auto other = std::async(std::launch::async, echo, 'a');
  CHECK(echo('b'));
  CHECK(other.get());
}

TEST_CASE("process: failures") {
  const auto error = [](const std::string& script) {
    return error_of([&] { run_program({.program = "sh", .arguments = {"-c", script}}).take_output("it"); });
  };
  CHECK(error("echo part; echo why >&2; exit 3") == "it failed (exit 3): why");
  CHECK(error("echo part; kill -9 $$") == "it failed (signal 9)");
  const std::string flood = error("echo first >&2; seq 100000 >&2; echo last >&2; exit 1");
  CHECK(flood.size() < 6100);
  CHECK(flood.starts_with("it failed (exit 1): first\n"));
  CHECK(flood.ends_with("\nlast"));
  CHECK(error_of([] { run_program({.program = "no-such-program"}); }) ==
        "no-such-program is needed for this input, but is not on PATH; install it");
}

TEST_CASE("process: a child that keeps standard error open is not waited for") {
  CHECK(run_program({.program = "sh", .arguments = {"-c", "sleep 600 >/dev/null & echo done"}}).output == "done\n");
}

}  // namespace rendergate
