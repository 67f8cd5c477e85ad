// Waiting for time to pass.
#pragma once

#include "core/timer_heap.h"
#include "core/wait.h"

namespace watchpost {

class [[nodiscard]] Sleep final : public Wait, private detail::Timer {
public:
    Sleep(std::string_view name, TimePoint until) : Wait(name), until_(until) {}

private:
    void suspended(TaskNode& task) override;
    void fire() override { wake(); }
    TimePoint until_;
};

class [[nodiscard]] Yield final : public Wait {
public:
    Yield() : Wait("its turn") {}

private:
    void suspended(TaskNode& /*task*/) override { wake(); }
};

inline Sleep sleepUntil(TimePoint until, std::string_view name = "sleep") { return {name, until}; }
inline Sleep sleep(Duration span, std::string_view name = "sleep") { return {name, later(now(), span)}; }
/// Waits until the task is cancelled.
inline Sleep sleepForever(std::string_view name = "cancellation") { return {name, TimePoint::max()}; }
/// Lets every other ready task run first.
inline Yield yield() { return {}; }

} // namespace watchpost
