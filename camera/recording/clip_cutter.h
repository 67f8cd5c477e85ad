// Decides where one stream's clips begin and end, and writes them. Calls block; use each object on one thread.
#pragma once

#include "camera/media/frame_rhythm.h"
#include "camera/model/recording_plan.h"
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
        RecordingPlan wanted;
        bool asleep = false; ///< The computer is going to sleep, so no clip may be open.
    };
    struct News {
        std::vector<StoredFile> saved;
        QString trouble;
        bool ofDisk = true; ///< The trouble is the disk's. Otherwise no file can hold this video.
    };

    /// The cutter reads the plan and adds to the news, so both must outlive it.
    ClipCutter(Store& store, ClipSyncer& syncer, CameraId camera, const Plan& plan, News& news)
        : store_(store), syncer_(syncer), camera_(std::move(camera)), plan_(plan), news_(news) {}

    void take(const Packet& packet);
    /// Ends the clip, because the connection has ended.
    void cut();
    /// The packets that follow are another connection's, and may repeat what the present connection has delivered.
    void splice();
    void flush(TimePoint now);
    [[nodiscard]] bool recording() const { return clip_.has_value(); }
    /// Returns the packets from the newest keyframe on.
    [[nodiscard]] std::vector<Packet> lastGroup() const;

private:
    /// How a new connection's packets follow `lastFrame_`.
    enum class Joint : std::uint8_t {
        Spliced, ///< The packets go on in the same clip, if they fit.
        Cut,     ///< The old connection has ended, and its clip with it.
    };

    struct Clip {
        StoredFile file;
        VideoFormat format;
        Packet first;
        std::optional<ClipWriter> writer;
        std::shared_ptr<const Track> video; ///< Each connection has a track of its own.
        TimePoint syncedAt = TimePoint::min();
    };

    /// What a connection had delivered when it ended, before the detector had judged it.
    struct Undecided {
        std::deque<Packet> packets;
        TimePoint recordedTo;
    };

    void finishOpening();
    void handle(const Packet& packet);
    [[nodiscard]] TimePoint preRollFrom(const Packet& newest) const;
    /// Opens, continues or closes the clip, as the plan says of the packets that are held.
    void followPlan(TimePoint now);
    void record(const Packet& packet);
    void syncIfDue(TimePoint now);
    void endClip();
    void settleUndecided(TimePoint now);
    /// `next` is the frame that begins the next clip, if one follows at once.
    void closeClip(const Packet* next = nullptr);
    void keepingTrouble(const std::function<void()>& step);

    Store& store_;
    ClipSyncer& syncer_;
    CameraId camera_;
    const Plan& plan_;
    News& news_;
    /// A connection's first packets, held until it is known how they fit the earlier packets.
    std::optional<std::vector<Packet>> opening_{std::in_place};
    std::optional<Packet> lastFrame_;
    Joint joint_ = Joint::Spliced;
    PreRoll preRoll_;
    std::optional<Clip> clip_;
    std::deque<Packet> unwritten_; ///< Packets that follow the open clip, and that the plan has not yet decided on.
    TimePoint recordedTo_ = TimePoint::min(); ///< A plan that wants nothing after this time opens no new clip.
    std::optional<Undecided> undecided_;
    TimePoint restUntil_ = TimePoint::min();
};

} // namespace watchpost
