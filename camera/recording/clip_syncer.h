// Brings a camera's open clips onto the disk, on a thread of its own. A sync that takes long therefore holds up no
// write. Any thread may call.
#pragma once

#include "camera/base/descriptor.h"
#include "core/thread_condition.h"

#include <QString>

#include <deque>
#include <memory>

namespace watchpost {

/// A clip's file, as its writer and the syncer share it.
class OpenClip {
public:
    /// The file must exist. Blocks, and throws a `Fault`.
    explicit OpenClip(QString path);

    /// Makes the file's name, and all that has been written to it, survive a power cut. Blocks.
    void sync();
    /// Throws a `Fault` if a sync has failed, or the file has gone. Blocks.
    void check() const;

private:
    QString path_;
    Descriptor file_;
    std::atomic<bool> isNameSynced_ = false;
    std::atomic<int> error_ = 0;
};

class ClipSyncer {
public:
    /// This call never blocks. A clip waits in the queue only once, and not after it has been closed.
    void request(const std::shared_ptr<OpenClip>& clip);
    void run(const std::stop_token& stop);

private:
    std::mutex mutex_;
    ThreadCondition requested_;
    std::deque<std::weak_ptr<OpenClip>> waiting_;
};

} // namespace watchpost
