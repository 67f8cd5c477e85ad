#include "camera/storage/archive.h"

#include "camera/fault.h"

namespace watchpost {

void Archive::announce(const StoredFile& file) {
    events_(file.kind == FileKind::Clip ? "clip.saved" : "snapshot.saved",
            {{"camera", file.camera}, {"path", store_->pathOf(file)}});
    noteOutboxGrew();
}

void Archive::noteOutboxGrew() {
    ++revision_;
    grew_.notifyAll();
}

Async<> Archive::outboxGrewSince(qint64 revision) {
    while (revision_ == revision)
        co_await grew_.wait("a file to send");
}

void Archive::noteTrouble(const std::exception_ptr& error) {
    const auto result = Result<>::failure(error);
    if (result.errorAs<TimeoutError>() || result.errorAs<ThreadsStuck>())
        setAlarm("the disk does not answer: " + store_->folder());
    else if (const auto fault = result.errorAs<Fault>();
             fault && fault->step() == Fault::Step::Disk && alarm_.isEmpty())
        setAlarm(fault->what());
}

void Archive::setAlarm(const QString& text) {
    if (std::exchange(alarm_, text) == text)
        return;
    if (text.isEmpty())
        events_("disk.ok", {});
    else
        events_("disk.alarm", {{"reason", text}});
}

} // namespace watchpost
