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

void Judgement::absorb(Judgement& part) {
  const auto move_to_end = [](auto& to, auto& from) {
    std::ranges::move(std::exchange(from, {}), std::back_inserter(to));
  };
  summary += std::exchange(part.summary, {});
  move_to_end(results, part.results);
  move_to_end(changes, part.changes);
  move_to_end(generations, part.generations);
  move_to_end(placements, part.placements);
  move_to_end(opaque_kinds, part.opaque_kinds);
  std::ranges::sort(opaque_kinds);
  opaque_kinds.erase(std::unique(opaque_kinds.begin(), opaque_kinds.end()), opaque_kinds.end());
}

}  // namespace rendergate
