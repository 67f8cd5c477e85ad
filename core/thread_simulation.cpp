#include "core/thread_simulation.h"

#include "core/fiber.h"

#include <QCoreApplication>

#include <algorithm>

namespace watchpost {

struct ThreadSimulation::Worker {
    std::function<void()> call; ///< The call is empty once it has returned.
    TimePoint blockedUntil;
    std::function<bool()> isWoken;
    detail::Fiber fiber{[this] {
        while (true) {
            call();
            call = nullptr;
            fiber.suspend();
        }
    }};
};

ThreadSimulation::ThreadSimulation() {
    clock_.advance(24h); // Code may take the clock's zero for "never".
    runtime_.emplace(&clock_);
}

ThreadSimulation::~ThreadSimulation() {
    runtime_.reset();
    while (!workers_.empty()) {
        if (runThreads())
            continue;
        if (nextEvent() == TimePoint::max())
            qFatal("A simulated thread waits for ever, and ignores its stop token.");
        clock_.advance(nextEvent() - clock_.now());
    }
}

void ThreadSimulation::advance(Duration span, const std::function<bool()>& isOver) {
    const TimePoint end = clock_.now() + span;
    while (settle(isOver)) {
        const TimePoint next = nextEvent();
        clock_.advance(std::clamp(next, clock_.now(), end) - clock_.now());
        if (next > end)
            return;
    }
}

void ThreadSimulation::launch(std::function<void()> call) {
    if (spares_.empty())
        spares_.emplace_back();
    workers_.splice(workers_.end(), spares_, spares_.begin());
    workers_.back().call = std::move(call);
    workers_.back().blockedUntil = TimePoint::min();
}

void ThreadSimulation::block(TimePoint until, std::function<bool()> isWoken) {
    if (!running_)
        throw Misuse("The runtime's thread must not block. Wait with co_await, or move the call to onThread().");
    running_->blockedUntil = until;
    running_->isWoken = std::move(isWoken);
    running_->fiber.suspend();
}

bool ThreadSimulation::runThreads() {
    bool anyRan = false;
    for (auto next = workers_.begin(); next != workers_.end();) {
        const auto worker = next++;
        if (worker->blockedUntil > clock_.now() && !worker->isWoken())
            continue;
        anyRan = true;
        running_ = &*worker;
        worker->fiber.resume();
        running_ = nullptr;
        if (!worker->call)
            spares_.splice(spares_.begin(), workers_, worker);
    }
    return anyRan;
}

bool ThreadSimulation::settle(const std::function<bool()>& isOver) {
    for (bool isBusy = true; isBusy;) {
        runtime_->runReady();
        if (QCoreApplication::instance())
            QCoreApplication::sendPostedEvents();
        if (isOver && isOver())
            return false;
        isBusy = runThreads() || runtime_->hasReadyTasks();
    }
    return true;
}

TimePoint ThreadSimulation::nextEvent() const {
    TimePoint next = runtime_ ? runtime_->nextTimer().value_or(TimePoint::max()) : TimePoint::max();
    for (const Worker& worker : workers_)
        next = std::min(next, worker.blockedUntil);
    return next;
}

void ThreadSimulation::skipToNextEvent() {
    const TimePoint next = nextEvent();
    if (next == TimePoint::max())
        throw Misuse("Deadlock: tasks and threads are waiting, and no timer is left to wake them.");
    clock_.advance(std::max(next, clock_.now()) - clock_.now());
}

} // namespace watchpost
