// The data folder as coroutines use it: each call runs on a thread under the disk deadline, and trouble raises the
// alarm. Use it from the runtime's thread.
#pragma once

#include "camera/events.h"
#include "camera/storage/retention.h"
#include "core/thread.h"
#include "core/timeout.h"

namespace watchpost {

class Archive {
public:
    static constexpr Duration diskLimit = 10s;

    Archive(const QString& folder, const Events& events) : store_(std::make_shared<Store>(folder)), events_(events) {}

    /// The work gets the `Store`, and must own all else that it uses.
    template <class Work>
    Async<std::invoke_result_t<Work&, Store&>> use(Work work) {
        auto call = [store = store_, owned = std::move(work)]() mutable { return owned(*store); };
        try {
            co_return co_await timeout("disk", diskLimit, onThread("the disk", std::move(call)));
        } catch (const std::exception&) {
            noteTrouble(std::current_exception());
            throw;
        }
    }

    [[nodiscard]] const std::shared_ptr<Store>& store() const { return store_; }

    /// Tells the world and the uplinks of a file that is whole and indexed.
    void announce(const StoredFile& file);
    /// Counts the times that the outbox has grown.
    [[nodiscard]] qint64 revision() const { return revision_; }
    void noteOutboxGrew();
    Async<> outboxGrewSince(qint64 revision);

    /// Empty while all is well.
    [[nodiscard]] const QString& alarm() const { return alarm_; }
    void noteTrouble(const std::exception_ptr& error);
    /// The first cause stays on show until the alarm is lowered.
    void raiseAlarm(const QString& cause);
    /// Returns whether it did.
    bool lowerAlarmIfCalm();

    DiskUse diskUse;

private:
    std::shared_ptr<Store> store_;
    const Events& events_;
    qint64 revision_ = 0;
    Condition grew_;
    QString alarm_;
    TimePoint lastTrouble_;
};

} // namespace watchpost
