#include "camera/detect/model_pool.h"

#include "camera/base/backoff.h"
#include "camera/base/fault.h"
#include "camera/detect/model_process.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"
#include "core/thread.h"

#include <QScopeGuard>
#include <QScopedValueRollback>

namespace watchpost {
namespace {

constexpr Duration waitThatNeedsCopy = 100ms;
constexpr Duration betweenNewCopies = 300ms;
constexpr Duration spareIdlesFor = 5min;

/// A lower priority counts as having come later, so that a busy site starves nobody.
Duration handicapOf(ModelPool::Priority priority) {
    using enum ModelPool::Priority;
    return priority == NewEvent ? -1min : (priority == Following ? 0ms : 500ms);
}

} // namespace

Async<std::shared_ptr<ModelProcess>> loadModel(QString path, Budgets& budgets) {
    return waitFor(budgets[Limit::Model], onThread("the model to load", [path](const std::stop_token& stop) {
                       return std::make_shared<ModelProcess>(path, stop);
                   }));
}

ModelPool::Turn::Turn(ModelPool& pool, std::shared_ptr<Copy> copy, std::optional<TimePoint> askedAt)
    : pool_(pool), copy_(std::move(copy)), askedAt_(askedAt) {
    copy_->taken = true;
}

ModelPool::Turn::~Turn() {
    copy_->taken = false;
    copy_->usedAt = now();
    if (askedAt_)
        pool_.pace_.noteLook(now() - *askedAt_, now());
    pool_.changed_.notifyAll();
}

Async<std::vector<Sighting>> ModelPool::Turn::detect(MovingFrame frame, QRectF crop) {
    const std::shared_ptr<ModelProcess> process = std::exchange(copy_->process, nullptr);
    auto find = [process, frame, crop](const std::stop_token& stop) { return process->find(frame, crop, stop); };
    Budget& budget = pool_.budgets_[Limit::Detect];
    const auto found = co_await attempt(waitFor(budget, onThread("the model", std::move(find))));
    if (found.ok()) {
        copy_->process = process;
        copy_->hasWorked = true;
        pool_.problem_.clear();
    } else {
        copy_->hasFailed = true;
        pool_.problem_ = found.errorAs<TimeoutError>()
                             ? "the model took longer than " + formatDuration(budget.limit()) + " (detect deadline)"
                             : explain(found.error());
    }
    co_return found.value();
}

void ModelPool::setModel(const QString& path) {
    if (model_ != path) {
        model_ = path;
        modelChanged_.notifyAll();
    }
}

Async<> ModelPool::run() {
    while (true) {
        problem_.clear();
        changed_.notifyAll();
        co_await taskGroup("models", [this](TaskGroup& group) -> Async<> {
            const QString model = model_;
            std::vector<Task<>> keepers;
            if (!model.isEmpty())
                keepers = {group.spawn("model", keepLoaded(model)),
                           group.spawn("more copies", addCopiesWhenNeeded(model))};
            while (model_ == model)
                co_await modelChanged_.wait("a change of model");
            for (const Task<>& keeper : keepers)
                keeper.cancel({Cause::User, "settings"});
        });
    }
}

Async<> ModelPool::keepLoaded(QString model) {
    Backoff backoff(1s, 1min);
    while (true) {
        const auto loaded = co_await attempt(loadModel(model, budgets_));
        const auto copy = std::make_shared<Copy>(loaded.ok() ? loaded.value() : nullptr);
        problem_ = loaded.ok() ? QString() : explain(loaded.error());
        co_await serve(copy, Duration::max());
        if (copy->hasWorked) {
            backoff.reset();
        } else if (copy->hasFailed || !loaded.ok()) {
            const QScopedValueRollback resting(isResting_, true);
            changed_.notifyAll();
            co_await sleep(backoff.next(), "the next try");
        }
    }
}

/// Offers the copy to the cameras, until it fails or has been idle for this long.
Async<> ModelPool::serve(std::shared_ptr<Copy> copy, Duration longestIdle) {
    copies_.push_back(copy);
    const auto withdraw = qScopeGuard([&] { std::erase(copies_, copy); });
    changed_.notifyAll();
    while (copy->taken || (copy->process && now() - copy->usedAt < longestIdle)) {
        const bool mayIdle = copy->taken || longestIdle == Duration::max();
        co_await changed_.waitUntil(mayIdle ? TimePoint::max() : copy->usedAt + longestIdle, "a frame");
    }
}

/// A model that does not work is no better for being loaded more often.
TimePoint ModelPool::whenCopyIsNeeded() const {
    const bool areAllLoaded = std::ssize(copies_) == spares_ + 1;
    if (line_.empty() || !areAllLoaded || spares_ + 1 >= mostCopies_ || !problem_.isEmpty() ||
        std::ranges::none_of(copies_, &Copy::hasWorked))
        return TimePoint::max();
    return std::ranges::min(line_, {}, &Waiter::since).since + waitThatNeedsCopy;
}

Async<> ModelPool::addCopiesWhenNeeded(QString model) {
    co_await taskGroup("copies", [&](TaskGroup& group) -> Async<> {
        while (true) {
            while (whenCopyIsNeeded() > now())
                co_await changed_.waitUntil(whenCopyIsNeeded(), "cameras to wait for the model");
            group.spawn("model", keepSpare(model));
            co_await sleep(betweenNewCopies, "the new copy");
        }
    });
}

Async<> ModelPool::keepSpare(QString model) {
    ++spares_;
    const auto leave = qScopeGuard([this] { --spares_; });
    const auto loaded = co_await attempt(loadModel(model, budgets_));
    if (loaded.ok())
        co_await serve(std::make_shared<Copy>(loaded.value()), spareIdlesFor);
    else // Until this wait is over, no other copy is tried.
        co_await sleep(1min, "the next try");
}

Async<std::unique_ptr<ModelPool::Turn>> ModelPool::takeTurn(Priority priority) {
    const Waiter waiter{now() + handicapOf(priority), now()};
    const auto place = line_.insert(std::ranges::upper_bound(line_, waiter.rank, {}, &Waiter::rank), waiter);
    bool isServed = false;
    const auto leave = qScopeGuard([&] {
        if (!isServed && priority != Priority::Recheck && now() - waiter.since > Pace::slowestLook)
            pace_.noteLook(now() - waiter.since, now());
        line_.erase(place);
        changed_.notifyAll();
    });
    changed_.notifyAll();
    while (true) {
        if (!hasModel() || (isResting_ && copies_.empty()))
            throw Fault(Fault::Step::Codec, hasModel() ? problem_ : "there is no model any more");
        const auto idle = std::ranges::find_if(copies_, [](const auto& copy) { return copy->process && !copy->taken; });
        isServed = place == line_.begin() && idle != copies_.end();
        if (isServed)
            co_return std::make_unique<Turn>(
                *this, *idle, priority == Priority::Recheck ? std::nullopt : std::optional(waiter.since));
        co_await changed_.wait("its turn at the model");
    }
}

} // namespace watchpost
