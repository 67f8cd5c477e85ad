// The data folder as coroutines use it: each call runs on a thread under the disk deadline, and trouble raises the
// alarm. Use it from the runtime's thread.
#pragma once

#include "camera/base/events.h"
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
    Listeners<> onOutboxChanged;

    /// Until the first try at the folder has shown that no other Watchpost holds it.
    Async<> checked();
    /// Why the folder cannot be used at all; empty if it can.
    [[nodiscard]] const QString& outage() const { return outage_; }
    void noteCheck(bool usable);

    /// Empty while all is well.
    [[nodiscard]] const QString& alarm() const { return alarm_; }
    void noteTrouble(const std::exception_ptr& error);
    /// The first cause stays on show until the alarm is lowered.
    void raiseAlarm(const QString& cause);
    /// Returns whether it did.
    bool lowerAlarmIfCalm();

    DiskUse diskUse;
    /// Why old files are not being deleted for their age; empty if they are.
    QString retentionNote;

private:
    std::shared_ptr<Store> store_;
    const Events& events_;
    bool checked_ = false;
    Condition checks_;
    QString outage_;
    QString alarm_;
    TimePoint lastTrouble_;
};

} // namespace watchpost
