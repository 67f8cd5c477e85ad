// How far a long call has come.
#pragma once

#include <atomic>
#include <memory>

namespace watchpost {

/// From 0 to 1. The work sets it on any thread, and whoever shows it reads it when they like.
using Progress = std::shared_ptr<std::atomic<double>>;

[[nodiscard]] inline Progress makeProgress() { return std::make_shared<std::atomic<double>>(0); }

} // namespace watchpost
