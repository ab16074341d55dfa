// What the server asks a child process to judge, and what it hears back. Both travel as JSON.
#pragma once

#include "engine/document/cursor.h"

namespace rendergate::flux::serve {

// One gated artifact with the objects that decide its contents, each without its fields that do not.
struct Request {
  Json artifact;

  // What its `sourceRef` names. Null if there is no such object.
  Json source;

  // The Kustomizations that name it.
  Json::array_t consumers;

  Json to_json() const { return {{"artifact", artifact}, {"source", source}, {"consumers", consumers}}; }
  static Request from_json(const Json& json) {
    return {field(json, "artifact"), field(json, "source"), items_at(json, "consumers")};
  }
};

enum class Verdict { admitted, denied, not_judged };

struct Outcome {
  Verdict verdict = Verdict::not_judged;

  // The reasons, or the warnings of an admission.
  std::string message;

  // The stored archive's SHA-256 and size, if it was admitted.
  std::string checksum;
  std::int64_t size = 0;

  // The other objects that were read from the cluster: a fingerprint for each path.
  StringMap looked_up;

  Json to_json() const {
    return {{"verdict", static_cast<int>(verdict)},
            {"message", message},
            {"checksum", checksum},
            {"size", size},
            {"lookedUp", looked_up}};
  }
  static Outcome from_json(const Json& json) {
    const Document document{json, {.file = "the judge's answer"}};
    const Cursor answer(document);
    return {static_cast<Verdict>(answer["verdict"].integer(static_cast<int>(Verdict::not_judged))),
            answer["message"].text(), answer["checksum"].text(), answer["size"].integer(),
            answer["lookedUp"].text_map()};
  }
};

}  // namespace rendergate::flux::serve
