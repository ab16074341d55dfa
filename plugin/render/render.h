#pragma once

#include "engine/gate/judgement.h"
#include "engine/gate/settings.h"

namespace rendergate {

// What a renderer made of an app.
struct Render {
  Documents documents;

  // What was left out although it might have been meant as a manifest.
  Strings warnings;
};

// Puts them before the other results.
void add_render_warnings(const Strings& warnings, const Settings& settings, Judgement& judgement);

}  // namespace rendergate
