// How the data folder's disk is doing, and its alarm. Use it from the runtime's thread.
#pragma once

#include "camera/model/events.h"
#include "core/condition.h"
#include "core/runtime.h"

namespace watchpost {

class DiskHealth {
public:
    DiskHealth(QString folder, EventBus& events) : folder_(std::move(folder)), events_(events) {}

    /// The alarm is empty while all is well.
    [[nodiscard]] const QString& alarm() const { return alarm_; }
    /// Raises the alarm if the error is the disk's. `since` is when the call that failed began.
    void noteTrouble(const std::exception_ptr& error, TimePoint since = now());
    /// This computer has just stood still, so a call that was under way cannot blame the disk for its deadline.
    void noteStoodStill() { stoodStillUntil_ = now(); }
    /// The first cause stays on show until the alarm is lowered.
    void raiseAlarm(const QString& cause);
    /// Is for trouble that fails no write, such as too much protected footage. Its cause takes the place of a failure
    /// that has passed.
    void raiseAlarmWithRoomLeft(const QString& cause);
    /// Whether the alarm is on because the disk has failed or is full.
    [[nodiscard]] bool isFailing() const { return lastFailure_.has_value(); }
    /// Returns whether the alarm was lowered.
    bool lowerAlarmIfCalm();
    /// A warning is trouble that does not keep anything from being written. It is published as an alarm, unless a real
    /// alarm is on. Empty text clears the warning.
    void setWarning(const QString& warning);
    [[nodiscard]] const QString& warning() const { return warning_; }

    /// Waits until the first try at the folder has shown that no other Watchpost holds it.
    Async<> checked();
    void noteCheck(bool usable);
    /// Says why the folder cannot be used at all. The text is empty if the folder is usable.
    [[nodiscard]] const QString& outage() const { return outage_; }
    /// Whether the outage is that the disk does not answer, so that any call would wait for its whole deadline.
    [[nodiscard]] bool hangs() const { return outage_ == noAnswer(); }

private:
    [[nodiscard]] QString noAnswer() const { return "the disk does not answer: " + folder_; }
    void show(const QString& cause);

    QString folder_;
    EventBus& events_;
    QString alarm_;
    QString warning_;
    TimePoint lastTrouble_;
    std::optional<TimePoint> lastFailure_;
    TimePoint stoodStillUntil_ = TimePoint::min();
    bool checked_ = false;
    Condition checks_;
    QString outage_;
};

} // namespace watchpost
