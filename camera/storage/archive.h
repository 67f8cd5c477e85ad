// The data folder as coroutines use it: each call runs on the pool under the disk deadline, and trouble raises the
// alarm. Use it from the runtime's thread.
#pragma once

#include "camera/settings/budgets.h"
#include "camera/storage/disk_health.h"
#include "camera/storage/store.h"
#include "core/thread_pool.h"

namespace watchpost {

class Archive {
public:
    Archive(const QString& folder, EventBus& events, Budgets& budgets)
        : health(folder, events), store_(std::make_shared<Store>(folder)), events_(events), budgets_(budgets) {}

    /// The work gets the `Store`, and must own all else that it uses.
    template <class Work>
    Async<std::invoke_result_t<Work&, Store&>> use(Work work) {
        auto call = [store = store_, owned = std::move(work)]() mutable { return owned(*store); };
        Timeout scope(budgets_[Limit::Disk]);
        co_return co_await watchFor(scope, std::move(call));
    }

    /// Works like `use`, for work that may take long or wait for other long work. The deadline is renewed for as long
    /// as the store's `steps` advance. The work may also take a stop token.
    template <class Work>
    auto useAtLength(Work work) {
        return followSteps([store = store_, owned = std::move(work)](const std::stop_token& stop) mutable {
            if constexpr (std::is_invocable_v<Work&, Store&>)
                return owned(*store);
            else
                return owned(*store, stop);
        });
    }

    [[nodiscard]] const std::shared_ptr<Store>& store() const { return store_; }

    /// Publishes `FileSaved` for a file that is whole and indexed.
    void announce(const CameraRef& camera, const StoredFile& file, std::vector<Detection> objects = {}) {
        events_.publish(event::FileSaved{camera, store_->pathOf(file), file.kind == FileKind::Clip,
                                         file.kind == FileKind::MotionSnapshot, std::move(objects)});
    }

    DiskHealth health;

private:
    template <class Call>
    Async<std::invoke_result_t<Call&, std::stop_token>> followSteps(Call call) {
        Timeout scope(budgets_[Limit::Disk]);
        scope.renewWhile([&store = *store_, seen = store_->steps.load()]() mutable {
            const qint64 before = std::exchange(seen, store.steps);
            return seen != before;
        });
        co_return co_await watchFor(scope, std::move(call));
    }

    template <class Call>
    Async<detail::ResultOfCall<Call>> watchFor(Timeout& scope, Call call) {
        try {
            co_return co_await scope.run(onPool("the disk", std::move(call)));
        } catch (const std::exception&) {
            health.noteTrouble(std::current_exception(), scope.enteredAt());
            throw;
        }
    }

    std::shared_ptr<Store> store_;
    EventBus& events_;
    Budgets& budgets_;
};

} // namespace watchpost
