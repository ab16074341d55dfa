#include "plugin/cli/options.h"

#include "plugin/cli/help.h"
#include "plugin/commands/commands.h"
#include "tests/support/yaml.h"

namespace rendergate {

TEST_CASE("options: values, flags and operands") {
  const Arguments arguments = parse_arguments(
      {"-", "--policies", "a", "--policies=b", "-n", "shop", "--strict", "--", "-x"}, check_command().options);
  CHECK(arguments.operands == Strings{"-", "-x"});
  CHECK(arguments.values("policies") == Strings{"a", "b"});
  CHECK(arguments.value("namespace") == "shop");
  CHECK(arguments.has("strict"));
  CHECK_FALSE(arguments.has("audit"));
}

TEST_CASE("options: mistakes are named") {
  const std::vector<std::pair<Strings, std::string>> cases{
      {{"--polices=a"}, "unknown option --polices; did you mean --policies?"},
      {{"--pol", "a"}, "unknown option --pol; did you mean --policies?"},
      {{"--zzzzzz"}, "unknown option --zzzzzz"},
      {{"--policies", ""}, "--policies needs a value, but it is empty"},
      {{"--config=a", "--config=b"}, "--config may be given only once"},
      {{"--config"}, "the required argument for option '--config' is missing"},
      {{"--config", "--strict"}, "--config needs a value, but is followed by --strict"},
      {{"--audit=false"}, "option '--audit' does not take any arguments"},
  };
  for (const auto& each : cases) {
    CHECK(error_of([&] { parse_arguments(each.first, check_command().options); }) == each.second);
  }
}

TEST_CASE("help: every command lists its options and examples") {
  for (const Command& command : all_commands()) {
    const std::string help = command_help(command);
    CHECK(has_substring(help, command.examples.at(0).line));
    for (const Option& option : command.options) {
      CHECK(has_substring(help, concat("--", option.name, ' ')));
    }
  }
}

}  // namespace rendergate
