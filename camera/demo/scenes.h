// Short plays on the real runtime, each of which shows one rule of cancellation in the deadline panel.
#pragma once

#include "camera/contract/demo.h"
#include "core/task.h"

#include <span>

namespace watchpost {

struct Play {
    DemoControls::Scene scene;
    Async<> (*body)();
};

[[nodiscard]] std::span<const Play> allPlays();
Task<> startPlay(const Play& play);

} // namespace watchpost
