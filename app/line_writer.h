// Writes lines from a thread of its own, so that a reader who stops reading cannot stop the station.
#pragma once

#include "core/clock.h"

#include <QString>

#include <functional>
#include <memory>

namespace watchpost {

class LineWriter {
public:
    static constexpr qsizetype mostBytesWaiting = 8 * 1024 * 1024;

    /// The descriptor is opened on the writer's thread, since opening a pipe waits for its reader. `onFailure` is
    /// called on that thread too, once, if writing fails for good.
    LineWriter(std::function<int()> open, std::function<void(const QString&)> onFailure);
    LineWriter(const LineWriter&) = delete;
    LineWriter& operator=(const LineWriter&) = delete;
    ~LineWriter();

    /// Returns false if the line was dropped because too many lines are waiting.
    bool write(const QByteArray& line);
    /// Flushing blocks, so call this only after the event loop has ended.
    void flush(Duration limit);

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

} // namespace watchpost
