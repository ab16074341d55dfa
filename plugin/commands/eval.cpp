#include <chrono>

#include "engine/document/yaml_reader.h"
#include "engine/jmespath/expression.h"
#include "plugin/commands/commands.h"
#include "plugin/system/files.h"
#include "plugin/system/output.h"

namespace rendergate {
namespace {

Json read_eval_input(const Arguments& arguments) {
  if (arguments.operands.empty()) {
    return nullptr;
  }
  const std::string& file = arguments.operands.front();
  return file == "-" ? read_value(read_standard_input("<stdin>"), "<stdin>") : read_value(read_file(file, file), file);
}

Json evaluate_jmespath(const Arguments& arguments) {
  const jmespath::Expression expression(arguments.value("jmespath"));
  return expression.evaluate(read_eval_input(arguments), {.now = std::chrono::system_clock::now()});
}

ExitCode run_eval(const Arguments& arguments) {
  if (!arguments.has("jmespath")) {
    throw UsageError("eval needs an expression: --jmespath=EXPR");
  }
  write_standard_output(to_json_text(evaluate_jmespath(arguments), 2) + '\n');
  return ExitCode::success;
}

}  // namespace

Command eval_command() {
  return {
      .name = "eval",
      .operands = "[FILE|-]",
      .max_operands = 1,
      .summary = "Evaluate an expression, and print its value as JSON.",
      .description =
          "FILE holds one JSON or YAML value, and - reads it from standard input. Without either, the input is null.",
      .options = {{"jmespath", "EXPR",
                   "JMESPath with Kyverno's functions. A missing key is null, as in the standard."}},
      .examples =
          {
              {"Try an expression on a manifest", "rendergate eval --jmespath='spec.containers[].image' pod.yaml"},
              {"Try a function", R"x(rendergate eval --jmespath="split('a,b', ',')")x"},
          },
      .run = run_eval,
  };
}

}  // namespace rendergate
