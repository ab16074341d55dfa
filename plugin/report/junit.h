#pragma once

#include <string>
#include <vector>

namespace rendergate {

struct JunitCase {
  enum class State { passed, failed, error, skipped };

  std::string class_name;
  std::string name;
  State state = State::passed;

  // One line, and the full story. A case that passed shows only the story.
  std::string message;
  std::string details;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

// A whole XML document. Every text is escaped.
std::string to_junit_xml(const std::vector<JunitSuite>& suites);

}  // namespace rendergate
