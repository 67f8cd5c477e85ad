// How far a long call has come.
#pragma once

#include <atomic>
#include <memory>

namespace watchpost {

/// Progress runs from 0 to 1. The work sets the value on any thread, and a display may read it at any time.
using Progress = std::shared_ptr<std::atomic<double>>;

[[nodiscard]] inline Progress makeProgress() { return std::make_shared<std::atomic<double>>(0); }

} // namespace watchpost
