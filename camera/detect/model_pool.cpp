#include "camera/detect/model_pool.h"

#include "camera/base/backoff.h"
#include "camera/base/fault.h"
#include "camera/detect/model_process.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"
#include "core/thread.h"

#include <QScopeGuard>

namespace watchpost {

Async<std::shared_ptr<ModelProcess>> loadModel(QString path, Budgets& budgets) {
    return waitFor(budgets[Limit::Model], onThread("the model to load", [path](const std::stop_token& stop) {
                       return std::make_shared<ModelProcess>(path, stop);
                   }));
}

ModelPool::Turn::Turn(ModelPool& pool, std::shared_ptr<Copy> copy) : pool_(pool), copy_(std::move(copy)) {
    copy_->taken = true;
}

ModelPool::Turn::~Turn() {
    copy_->taken = false;
    pool_.changed_.notifyAll();
}

Async<std::vector<Sighting>> ModelPool::Turn::detect(FramePtr frame, QRectF crop) {
    const TimePoint start = now();
    const std::shared_ptr<ModelProcess> process = std::exchange(copy_->process, nullptr);
    auto find = [process, frame, crop](const std::stop_token& stop) { return process->find(*frame, crop, stop); };
    Budget& budget = pool_.budgets_[Limit::Detect];
    const auto found = co_await attempt(waitFor(budget, onThread("the model", std::move(find))));
    if (found.ok()) {
        copy_->process = process;
        copy_->hasWorked = true;
        const auto claimed = std::chrono::duration_cast<Duration>((now() - start) / (shareForFollowing * pool_.size_));
        pool_.followingAllowedAt_ = start + std::min<Duration>(claimed, 1s);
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
            for (int copy = 0; copy < size_ && !model.isEmpty(); ++copy)
                keepers.push_back(group.spawn("model", keepLoaded(model)));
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
        if (loaded.ok()) {
            copies_.push_back(copy);
            problem_.clear();
            const auto withdraw = qScopeGuard([&] { std::erase(copies_, copy); });
            changed_.notifyAll();
            while (copy->process || copy->taken)
                co_await changed_.wait("a frame");
        } else {
            problem_ = explain(loaded.error());
        }
        if (copy->hasWorked)
            backoff.reset();
        else if (copy->hasFailed || !loaded.ok())
            co_await rest(backoff.next());
    }
}

Async<> ModelPool::rest(Duration span) {
    ++resting_;
    const auto wake = qScopeGuard([this] { --resting_; });
    changed_.notifyAll();
    co_await sleep(span, "the next try");
}

Async<std::unique_ptr<ModelPool::Turn>> ModelPool::takeTurn(Priority priority) {
    const auto place = line_.insert(std::ranges::upper_bound(line_, priority), priority);
    const auto leave = qScopeGuard([&] {
        line_.erase(place);
        changed_.notifyAll();
    });
    while (true) {
        if (!hasModel() || resting_ == size_)
            throw Fault(Fault::Step::Codec, hasModel() ? problem_ : "there is no model any more");
        const auto idle = std::ranges::find_if(copies_, [](const auto& copy) { return copy->process && !copy->taken; });
        if (place != line_.begin() || idle == copies_.end())
            co_await changed_.wait("its turn at the model");
        else if (priority == Priority::Following && now() < followingAllowedAt_)
            co_await sleepUntil(followingAllowedAt_, "its turn at the model");
        else
            co_return std::make_unique<Turn>(*this, *idle);
    }
}

} // namespace watchpost
