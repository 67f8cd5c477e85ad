// Copies a range out of one clip after another into one file, with each frame once. Calls block and throw a `Fault`.
#pragma once

#include "camera/base/progress.h"
#include "camera/base/range_set.h"
#include "camera/media/demuxer.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/remuxed_file.h"

namespace watchpost {

class ClipJoiner {
public:
    /// Footage with no gap, and where it begins in the file.
    struct Part {
        double position = 0;
        TimeRange range;
    };

    /// The file takes the codecs of `format`.
    ClipJoiner(const QString& path, std::shared_ptr<const Track> format, TimeRange range, Progress progress,
               RemuxedFile::Options options)
        : file(path, *format, options), format_(std::move(format)), range_(range), progress_(std::move(progress)) {}

    /// Add the clips in order of their starts.
    void add(const LedgerReader::ClipPart& clip, const std::stop_token& stop);

    RemuxedFile file;
    /// The callback gets each packet that the file gets, with its shift and its time of day.
    std::function<void(const Packet&, double, WallTime)> onCopied = [](const Packet&, double, WallTime) {};
    std::vector<Part> parts;
    QStringList changes;          ///< Sentences about changes of format, and about clips that could not be used.
    std::vector<WallTime> frames; ///< The time of each frame that has been copied.
    RangeSet<TimeRange> leftOut;  ///< The times that were left out, for reasons that `changes` gives.

private:
    bool takeFormat(const Track& video, const LedgerReader::ClipPart& clip);
    struct Opening {
        std::vector<Packet> packets;
        /// The stamp that the last copied frame has in this clip, if this clip has that frame too.
        std::optional<double> stampOfLastCopied;
    };

    [[nodiscard]] Opening readOpening(Demuxer& demuxer, WallTime clipStart) const;
    void beginClip(const Opening& opening, WallTime clipStart);
    /// Returns whether more of this clip is wanted.
    bool copy(const Packet& packet, WallTime clipStart);

    std::shared_ptr<const Track> format_;
    TimeRange range_;
    Progress progress_;
    QSize size_;
    bool formatChanged_ = false;
    /// This clip's parameter sets, which go before each of its keyframes once the file's header no longer serves.
    QByteArray parameterSets_;
    bool takesSound_ = false;
    double shift_ = 0;
    double firstStamp_ = 0;
    std::optional<Packet> lastFrame_;
    WallTime lastFrameTime_ = 0;
};

} // namespace watchpost
