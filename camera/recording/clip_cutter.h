// Decides where one stream's clips begin and end, and writes them. Calls block; use each object on one thread.
#pragma once

#include "camera/recording/clip_writer.h"
#include "camera/recording/pre_roll.h"
#include "camera/settings/settings.h"
#include "camera/storage/store.h"

namespace watchpost {

class ClipCutter {
public:
    /// Motion is known a little after it began, and the pre-roll counts from its beginning.
    static constexpr Duration detectionLag = 500ms;

    struct Plan {
        StorageSettings storage;
        /// Packets captured up to this time are wanted, and the pre-roll before them.
        TimePoint until = TimePoint::min();
        /// A longer pause between two frames is a hole in the footage.
        Duration longestPause = infoOf(Limit::Grab).standard;
        /// The start of an event whose label has yet to come. Its pre-roll is held meanwhile.
        std::optional<TimePoint> undecidedEvent;
    };
    struct News {
        std::vector<StoredFile> saved;
        QString trouble;
    };

    /// It follows the plan and adds to the news, so both must outlive it.
    ClipCutter(Store& store, CameraId camera, const Plan& plan, News& news)
        : store_(store), camera_(std::move(camera)), plan_(plan), news_(news) {}

    void take(const Packet& packet);
    /// The connection has ended: so does the clip.
    void cut();
    /// The packets that follow are another connection's, and may repeat what this one has delivered.
    void splice();
    void flush(TimePoint now);
    [[nodiscard]] bool recording() const { return clip_.has_value(); }

private:
    struct Clip {
        StoredFile file;
        VideoFormat format;
        TimePoint start;
        std::optional<ClipWriter> writer;
    };

    void finishOpening();
    void handle(const Packet& packet);
    void record(const Packet& packet);
    void endClip();
    void decide(TimePoint now);
    void closeClip();
    void keepingTrouble(const std::function<void()>& step);

    Store& store_;
    CameraId camera_;
    const Plan& plan_;
    News& news_;
    /// A connection's first packets, held until it is known how they fit.
    std::optional<std::vector<Packet>> opening_{std::in_place};
    std::optional<Packet> lastFrame_;
    bool ended_ = false; ///< The connection of that frame has ended, and its clip with it.
    PreRoll preRoll_;
    PreRoll undecided_; ///< The backlog of a connection that ended before its motion was known.
    std::optional<Clip> clip_;
    TimePoint restUntil_ = TimePoint::min();
    TimePoint undecidedUntil_ = TimePoint::min();
};

} // namespace watchpost
