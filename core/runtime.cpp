#include "core/runtime.h"

#include "core/loop_driver.h"

namespace watchpost {
namespace {

constexpr Duration timeSlice = 4ms;

thread_local constinit Runtime* threadRuntime = nullptr;

} // namespace

Runtime::Runtime(const VirtualClock* clock) : clock_(clock) {
    if (threadRuntime)
        throw Misuse("This thread already has a Runtime. Share it through Runtime::current().");
    if (!clock) {
        if (!QCoreApplication::instance())
            throw Misuse("A Runtime needs Qt's event loop. Make the QCoreApplication first.");
        driver_ = std::make_unique<detail::LoopDriver>(*this);
    }
    inbox_ = std::make_shared<detail::Inbox>(driver_.get());
    threadRuntime = this;
}

Runtime::~Runtime() {
    inbox_->close();
    observers_.clear();
    while (!tasks_.empty())
        tasks_.popFront().destroy();
    while (!ready_.empty())
        ready_.popFront().destroy();
    threadRuntime = nullptr;
}

Runtime* Runtime::currentOrNull() { return threadRuntime; }

Runtime& Runtime::current() {
    if (!threadRuntime)
        throw Misuse("This thread has no Runtime. Make one after the QCoreApplication, before any task.");
    return *threadRuntime;
}

const std::vector<AbandonedThread>& Runtime::abandonedThreads() {
    std::erase_if(abandoned_, [](const AbandonedThread& thread) { return thread.finished->load(); });
    return abandoned_;
}

void Runtime::addObserver(Observer& observer) { observers_.push_back(&observer); }

void Runtime::removeObserver(Observer& observer) { std::erase(observers_, &observer); }

std::optional<TimePoint> Runtime::nextTimer() const {
    return timers_.empty() ? std::nullopt : std::optional(timers_.earliest());
}

void Runtime::arm(detail::Timer& timer, TimePoint due) {
    if (due == TimePoint::max()) {
        timer.disarm();
        return;
    }
    timers_.arm(timer, due);
    requestRun();
}

void Runtime::schedule(TaskNode& task) {
    if (task.Link<detail::ReadyTag>::linked())
        return;
    ready_.pushBack(task);
    ++readyCount_;
    requestRun();
}

void Runtime::requestRun() {
    if (busy_ || !driver_)
        return;
    if (!ready_.empty())
        driver_->runSoon();
    else if (!timers_.empty())
        driver_->runAt(timers_.earliest());
}

void Runtime::runReady() {
    if (busy_) { // A task has called exec() or processEvents(). Running other tasks now would break every rule.
        reentered_ = true;
        return;
    }
    busy_ = true;
    // News from other threads goes before deadlines: a result that came while the loop was busy was not late.
    inbox_->deliver();
    TimePoint time = now();
    const TimePoint sliceEnd = time + timeSlice;
    do {
        std::size_t round = readyCount_;
        for (; round > 0 && time < sliceEnd; --round) {
            --readyCount_;
            time = runTurn(ready_.popFront(), time);
        }
        timers_.fireDue(time);
    } while (!ready_.empty() && time < sliceEnd);
    busy_ = false;
    if (std::exchange(reentered_, false) && driver_)
        driver_->runSoon();
    requestRun();
}

TimePoint Runtime::runTurn(TaskNode& task, TimePoint start) {
    if (task.done()) {
        task.tellWatchers();
        return now();
    }
    running_ = &task;
    task.step();
    running_ = nullptr;
    const TimePoint end = now();
    if (end - start > longestTurn)
        task.diagnose(Diagnosis::Kind::LoopHeld, "it held the event loop for " +
                                                     std::to_string(toMilliseconds(end - start)) +
                                                     " ms; move blocking work to onThread()");
    return end;
}

} // namespace watchpost
