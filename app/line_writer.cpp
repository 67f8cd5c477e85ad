#include "app/line_writer.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace watchpost {
namespace {

/// Returns 0, or the error that ends the writing.
int writeWhole(int descriptor, QByteArrayView bytes) {
    while (!bytes.isEmpty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        const int error = count < 0 ? errno : 0;
        struct stat file{};
        if (count >= 0) {
            bytes = bytes.sliced(count);
        } else if (error == EAGAIN) {
            pollfd ready{descriptor, POLLOUT, 0};
            poll(&ready, 1, -1);
        } else if ((error == ENOSPC || error == EDQUOT) && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
            std::this_thread::sleep_for(1s); // A full disk is an alarm, and must not end the live view.
        } else if (error != EINTR) {
            return error;
        }
    }
    return 0;
}

} // namespace

struct LineWriter::Shared {
    /// Writes the queued lines. Returns 0 once the writer is closed, or the error that ended the writing.
    int drainInto(int descriptor) {
        std::unique_lock lock(mutex);
        while (true) {
            changed.wait(lock, [this] { return closed || !lines.empty(); });
            if (lines.empty())
                return 0;
            const QByteArray line = lines.front();
            lock.unlock();
            if (const int error = writeWhole(descriptor, line); error != 0)
                return error;
            lock.lock();
            lines.pop_front();
            bytes -= line.size();
            changed.notify_all();
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<QByteArray> lines;
    qsizetype bytes = 0;
    bool closed = false;
    int failure = 0;
};

LineWriter::LineWriter(std::function<int()> open, std::function<void(const QString&)> onFailure)
    : shared_(std::make_shared<Shared>()) {
    std::thread([shared = shared_, open = std::move(open), onFailure = std::move(onFailure)] {
        const int descriptor = open();
        const int error = descriptor < 0 ? errno : shared->drainInto(descriptor);
        {
            const std::scoped_lock lock(shared->mutex);
            shared->failure = error;
        }
        shared->changed.notify_all();
        if (error != 0 && onFailure)
            onFailure(qt_error_string(error));
    }).detach();
}

LineWriter::~LineWriter() {
    const std::scoped_lock lock(shared_->mutex);
    shared_->closed = true;
    shared_->changed.notify_all();
}

bool LineWriter::write(const QByteArray& line) {
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->bytes > mostBytesWaiting)
        return false;
    shared_->bytes += shared_->lines.emplace_back(line + '\n').size();
    shared_->changed.notify_all();
    return true;
}

void LineWriter::flush(Duration limit) {
    std::unique_lock lock(shared_->mutex);
    shared_->changed.wait_for(lock, limit, [this] { return shared_->lines.empty() || shared_->failure != 0; });
}

} // namespace watchpost
