#include "core/thread_simulation.h"

#include <QCoreApplication>

#include <algorithm>
#include <thread>

namespace watchpost {

struct ThreadSimulation::Worker {
    Length length = Length::Long;
    std::function<void()> call; ///< The call is empty while the thread has no work.
    bool isRetired = false;
    TimePoint blockedUntil = TimePoint::min();
    std::function<bool()> isWoken;
    std::condition_variable turnBegan;
    std::thread thread;
};

ThreadSimulation::ThreadSimulation() {
    clock_.advance(24h); // Code may take the clock's zero for "never".
    runtime_.emplace(&clock_);
}

ThreadSimulation::~ThreadSimulation() {
    runtime_.reset();
    while (!workers_.empty()) {
        for (Worker& worker : workers_)
            worker.length = Length::Long; // A `Long` thread ends once it has no work.
        if (runThreads())
            continue;
        if (nextEvent() == TimePoint::max())
            qFatal("A simulated thread waits for ever, and ignores its stop token.");
        clock_.advance(nextEvent() - clock_.now());
    }
}

void ThreadSimulation::advance(Duration span) {
    const TimePoint end = clock_.now() + span;
    for (settle(); nextEvent() <= end; settle())
        skipToNextEvent();
    clock_.advance(end - clock_.now());
}

void ThreadSimulation::launch(std::function<void()> call, Length length) {
    auto worker = std::ranges::find_if(
        workers_, [length](const Worker& one) { return length == Length::Short && one.length == length && !one.call; });
    if (worker == workers_.end()) {
        worker = workers_.emplace(workers_.end());
        worker->length = length;
        worker->thread = std::thread(&ThreadSimulation::serve, this, std::ref(*worker));
    }
    worker->call = std::move(call);
    worker->blockedUntil = TimePoint::min();
}

void ThreadSimulation::serve(Worker& worker) {
    std::unique_lock lock(mutex_);
    while (!worker.isRetired) {
        awaitTurn(worker, lock);
        lock.unlock();
        if (worker.call)
            worker.call();
        worker.call = nullptr;
        lock.lock();
        worker.isRetired = worker.length == Length::Long;
        running_ = nullptr;
        turnEnded_.notify_one();
    }
}

void ThreadSimulation::block(TimePoint until, std::function<bool()> isWoken) {
    std::unique_lock lock(mutex_);
    if (!running_)
        throw Misuse("The runtime's thread must not block. Wait with co_await, or move the call to onThread().");
    Worker& worker = *std::exchange(running_, nullptr);
    worker.blockedUntil = until;
    worker.isWoken = std::move(isWoken);
    turnEnded_.notify_one();
    awaitTurn(worker, lock);
    worker.isWoken = nullptr;
}

void ThreadSimulation::awaitTurn(Worker& worker, std::unique_lock<std::mutex>& lock) {
    worker.turnBegan.wait(lock, [&] { return running_ == &worker; });
}

bool ThreadSimulation::runThreads() {
    bool anyRan = false;
    for (Worker& worker : workers_) {
        const bool canGoOn =
            worker.call ? worker.blockedUntil <= clock_.now() || worker.isWoken() : worker.length == Length::Long;
        if (!canGoOn)
            continue;
        anyRan = true;
        std::unique_lock lock(mutex_);
        running_ = &worker;
        worker.turnBegan.notify_one();
        turnEnded_.wait(lock, [this] { return running_ == nullptr; });
        lock.unlock();
        if (worker.isRetired)
            worker.thread.join();
    }
    workers_.remove_if([](const Worker& worker) { return worker.isRetired; });
    return anyRan;
}

void ThreadSimulation::settle() {
    for (bool isBusy = true; isBusy;) {
        runtime_->runReady();
        if (QCoreApplication::instance())
            QCoreApplication::sendPostedEvents();
        isBusy = runThreads() || runtime_->hasReadyTasks();
    }
}

TimePoint ThreadSimulation::nextEvent() const {
    TimePoint next = runtime_ ? runtime_->nextTimer().value_or(TimePoint::max()) : TimePoint::max();
    for (const Worker& worker : workers_)
        next = worker.call ? std::min(next, worker.blockedUntil) : next;
    return next;
}

void ThreadSimulation::skipToNextEvent() {
    const TimePoint next = nextEvent();
    if (next == TimePoint::max())
        throw Misuse("Deadlock: tasks and threads are waiting, and no timer is left to wake them.");
    clock_.advance(std::max(next - clock_.now(), Duration::zero()));
}

} // namespace watchpost
