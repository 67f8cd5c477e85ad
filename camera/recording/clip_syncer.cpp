#include "camera/recording/clip_syncer.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"

#include <QFile>

#include <fcntl.h>

namespace watchpost {

OpenClip::OpenClip(QString path)
    : path_(std::move(path)), file_(open(QFile::encodeName(path_).constData(), O_WRONLY | O_CLOEXEC)) {
    if (!file_.valid())
        throwDiskFault("cannot write " + path_);
}

void OpenClip::sync() {
    if (fdatasync(file_.get()) != 0 || (!isNameSynced_ && !trySyncFolderOf(path_)))
        error_ = errno;
    isNameSynced_ = true;
}

void OpenClip::check() const {
    if (error_ != 0)
        throw Fault(Fault::Step::Disk, "cannot write " + path_ + ": " + qt_error_string(error_));
    if (!leadsTo(path_, file_))
        throw Fault(Fault::Step::Disk, path_ + " went away while it was being written");
}

void ClipSyncer::request(const std::shared_ptr<OpenClip>& clip) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const auto& one) { return one.expired() || one.lock() == clip; });
    waiting_.push_back(clip);
    requested_.notifyAll();
}

void ClipSyncer::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (requested_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        const std::weak_ptr<OpenClip> next = waiting_.front();
        waiting_.pop_front();
        lock.unlock();
        if (const std::shared_ptr<OpenClip> clip = next.lock())
            clip->sync();
        lock.lock();
    }
}

} // namespace watchpost
