#include "engine/gate/judgement.h"

namespace rendergate {

void Summary::count(Status status) {
  pass += status == Status::pass ? 1 : 0;
  fail += status == Status::fail ? 1 : 0;
  warn += status == Status::warn ? 1 : 0;
  skip += status == Status::skip ? 1 : 0;
  error += status == Status::error ? 1 : 0;
  unevaluated += status == Status::unevaluated ? 1 : 0;
}

Summary& Summary::operator+=(const Summary& other) {
  pass += other.pass;
  fail += other.fail;
  warn += other.warn;
  skip += other.skip;
  error += other.error;
  unevaluated += other.unevaluated;
  return *this;
}

bool Judgement::denied() const {
  return std::ranges::any_of(results, [](const Result& result) { return result.finding.blocking; });
}

}  // namespace rendergate
