#include "camera/storage/disk_health.h"

#include "camera/base/fault.h"
#include "core/thread.h"

namespace watchpost {
namespace {

constexpr Duration calmAfter = 12s;

} // namespace

Async<> DiskHealth::checked() {
    while (!checked_)
        co_await checks_.wait("the data folder");
}

void DiskHealth::noteCheck(bool usable) {
    outage_ = usable ? QString() : alarm_;
    checked_ = true;
    checks_.notifyAll();
}

void DiskHealth::noteTrouble(const std::exception_ptr& error, TimePoint since) {
    const auto result = Result<>::failure(error);
    if (result.errorAs<TimeoutError>() && since <= stoodStillUntil_)
        return;
    if (result.errorAs<TimeoutError>() || result.errorAs<ThreadsStuck>())
        raiseAlarm(noAnswer());
    else if (const auto fault = result.errorAs<Fault>(); fault && fault->step() == Fault::Step::Disk)
        raiseAlarm(fault->what());
}

void DiskHealth::show(const QString& cause) {
    if (alarm_ != cause) {
        alarm_ = cause;
        events_.publish(event::DiskAlarm{cause});
    }
}

void DiskHealth::raiseAlarm(const QString& cause) {
    lastTrouble_ = now();
    lastFailure_ = now();
    if (alarm_.isEmpty())
        show(cause);
}

void DiskHealth::raiseAlarmWithRoomLeft(const QString& cause) {
    lastTrouble_ = now();
    const bool hasFailurePassed = lastFailure_ && now() - *lastFailure_ >= calmAfter;
    if (hasFailurePassed)
        lastFailure_.reset();
    if (alarm_.isEmpty() || hasFailurePassed)
        show(cause);
}

bool DiskHealth::lowerAlarmIfCalm() {
    if (alarm_.isEmpty() || now() - lastTrouble_ < calmAfter)
        return false;
    alarm_.clear();
    lastFailure_.reset();
    events_.publish(warning_.isEmpty() ? Event(event::DiskOk{}) : event::DiskAlarm{warning_, Severity::Warning});
    return true;
}

void DiskHealth::setWarning(const QString& warning) {
    const bool beginsOrEnds = warning.isEmpty() != warning_.isEmpty();
    warning_ = warning;
    if (beginsOrEnds && alarm_.isEmpty())
        events_.publish(warning_.isEmpty() ? Event(event::DiskOk{}) : event::DiskAlarm{warning_, Severity::Warning});
}

} // namespace watchpost
