#include "camera/storage/archive.h"

#include "camera/base/fault.h"

namespace watchpost {

void Archive::announce(const StoredFile& file) {
    events_(file.kind == FileKind::Clip ? "clip.saved" : "snapshot.saved",
            {{"camera", file.camera}, {"path", store_->pathOf(file)}});
    onOutboxChanged();
}

Async<> Archive::checked() {
    while (!checked_)
        co_await checks_.wait("the data folder");
}

void Archive::noteCheck(bool usable) {
    outage_ = usable ? QString() : alarm_;
    checked_ = true;
    checks_.notifyAll();
}

void Archive::noteTrouble(const std::exception_ptr& error) {
    const auto result = Result<>::failure(error);
    if (result.errorAs<TimeoutError>() || result.errorAs<ThreadsStuck>())
        raiseAlarm("the disk does not answer: " + store_->folder());
    else if (const auto fault = result.errorAs<Fault>(); fault && fault->step() == Fault::Step::Disk)
        raiseAlarm(fault->what());
}

void Archive::raiseAlarm(const QString& cause) {
    lastTrouble_ = now();
    if (alarm_.isEmpty()) {
        alarm_ = cause;
        events_("disk.alarm", {{"reason", cause}});
    }
}

bool Archive::lowerAlarmIfCalm() {
    constexpr Duration calmAfter = 12s;
    if (alarm_.isEmpty() || now() - lastTrouble_ < calmAfter)
        return false;
    alarm_.clear();
    events_("disk.ok", {});
    return true;
}

} // namespace watchpost
