// Lets other threads wake tasks. Keep the news itself in an atomic or behind a mutex, and check it in a loop.
//
//     while (!shared->ready) co_await bell.wait("a frame");     // the task
//     shared->ready = true; ring();                             // the thread, with ring = bell.ringer()
#pragma once

#include "core/condition.h"

#include <functional>

namespace watchpost {

/// A doorbell is made, awaited and destroyed on the runtime's thread.
class Doorbell {
public:
    /// Any thread may call a ringer, even after the bell and the runtime have gone.
    using Ringer = std::function<void()>;
    /// A ringer for frequent news that can wait until about the given time, so that many rings wake the loop once.
    using PatientRinger = std::function<void(TimePoint)>;

    Doorbell();
    [[nodiscard]] Ringer ringer() const;
    [[nodiscard]] PatientRinger patientRinger() const;
    Condition::Waiter wait(std::string_view name) { return waiters_->wait(name); }

private:
    std::shared_ptr<Condition> waiters_;
};

} // namespace watchpost
