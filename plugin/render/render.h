#pragma once

#include "engine/document/document.h"

namespace rendergate {

// What a renderer made of an app.
struct Render {
  Documents documents;

  // What was left out although it might have been meant as a manifest.
  Strings warnings;
};

}  // namespace rendergate
