// How the data folder's disk is doing, and its alarm. Use it from the runtime's thread.
#pragma once

#include "camera/base/events.h"
#include "camera/storage/retention.h"
#include "core/condition.h"

namespace watchpost {

class DiskHealth {
public:
    DiskHealth(QString folder, EventBus& events) : folder_(std::move(folder)), events_(events) {}

    /// Empty while all is well.
    [[nodiscard]] const QString& alarm() const { return alarm_; }
    /// Raises it if the error is the disk's.
    void noteTrouble(const std::exception_ptr& error);
    /// The first cause stays on show until the alarm is lowered.
    void raiseAlarm(const QString& cause);
    /// Returns whether it did.
    bool lowerAlarmIfCalm();

    /// Until the first try at the folder has shown that no other Watchpost holds it.
    Async<> checked();
    void noteCheck(bool usable);
    /// Why the folder cannot be used at all; empty if it can.
    [[nodiscard]] const QString& outage() const { return outage_; }

    DiskUse use;
    /// Why old files are not being deleted for their age; empty if they are.
    QString retentionNote;

private:
    QString folder_;
    EventBus& events_;
    QString alarm_;
    TimePoint lastTrouble_;
    bool checked_ = false;
    Condition checks_;
    QString outage_;
};

} // namespace watchpost
