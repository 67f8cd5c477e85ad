// Short plays on the real runtime, each of which shows one rule of cancellation in the deadline panel.
#pragma once

#include "core/task.h"

#include <span>

namespace watchpost {

struct Scene {
    const char* title;
    const char* story;
    Async<> (*play)();
};

[[nodiscard]] std::span<const Scene> allScenes();
Task<> startScene(const Scene& scene);

} // namespace watchpost
