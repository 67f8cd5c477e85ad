// The runtime's only tie to Qt's event loop: one posted event and one precise timer. This header is not installed.
#pragma once

#include "core/runtime.h"

#include <QBasicTimer>
#include <QCoreApplication>
#include <QEvent>

#include <algorithm>
#include <mutex>
#include <utility>

namespace watchpost::detail {

class LoopDriver final : public QObject {
public:
    explicit LoopDriver(Runtime& runtime) : runtime_(runtime) {}

    /// Any thread may call this.
    void runSoon() {
        if (!posted_.exchange(true))
            runBy(TimePoint::max()); // The event alone runs the runtime, with no timer.
    }

    /// Any thread may call this.
    void runBy(TimePoint due) {
        // The lock covers the event too, since ThreadSanitizer cannot see the lock on Qt's queue.
        const std::scoped_lock lock(mutex_);
        requested_ = std::min(requested_, due);
        QCoreApplication::postEvent(this, new QEvent(QEvent::User));
    }

    /// Waking too early is harmless, so a deadline that moves later costs nothing.
    void runAt(TimePoint due) {
        if (timer_.isActive() && wakeAt_ <= due)
            return;
        const TimePoint now = runtime_.now();
        const auto delay = std::chrono::ceil<Milliseconds>(std::clamp<Duration>(due - now, 0s, 1h));
        wakeAt_ = std::min(due, now + delay);
        timer_.start(static_cast<int>(delay.count()), Qt::PreciseTimer, this);
    }

private:
    void customEvent(QEvent* /*event*/) override {
        std::unique_lock lock(mutex_);
        const TimePoint due = std::exchange(requested_, TimePoint::max());
        lock.unlock();
        if (due != TimePoint::max())
            runAt(due);
        if (posted_.exchange(false))
            runtime_.runReady();
    }
    void timerEvent(QTimerEvent* /*event*/) override {
        timer_.stop();
        runtime_.runReady();
    }

    Runtime& runtime_;
    std::atomic<bool> posted_ = false;
    std::mutex mutex_;
    TimePoint requested_ = TimePoint::max();
    QBasicTimer timer_;
    TimePoint wakeAt_;
};

/// Carries wake-ups from other threads, which may hold the inbox after the runtime has gone.
class Inbox {
public:
    explicit Inbox(LoopDriver* driver) : driver_(driver) {}

    /// Any thread may call this.
    void post(std::weak_ptr<Condition> condition) {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(condition));
        if (driver_)
            driver_->runSoon();
    }

    /// Any thread may call this. The loop is disturbed only if it has not already promised to look by `due`.
    void postBy(std::weak_ptr<Condition> condition, TimePoint due) {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(condition));
        if (!driver_)
            return;
        if (due <= std::chrono::steady_clock::now()) {
            driver_->runSoon();
        } else if (due + timerGrain < promised_) {
            promised_ = due;
            driver_->runBy(due);
        }
    }

    /// Wakes the waiters, on the runtime's thread.
    void deliver() {
        const std::scoped_lock lock(mutex_);
        for (const auto& weak : posted_) {
            if (const auto condition = weak.lock())
                condition->notifyAll();
        }
        posted_.clear();
        promised_ = TimePoint::max();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        driver_ = nullptr;
    }

private:
    static constexpr Duration timerGrain = 1ms;

    std::mutex mutex_;
    TimePoint promised_ = TimePoint::max();
    LoopDriver* driver_;
    std::vector<std::weak_ptr<Condition>> posted_;
};

} // namespace watchpost::detail
