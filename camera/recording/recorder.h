// Carries a camera's packets to the thread that writes its clips. Only `run` and `keepSynced` touch the disk, so a
// disk that hangs stops neither the reader nor the live view.
#pragma once

#include "camera/recording/clip_cutter.h"
#include "core/thread_condition.h"

#include <atomic>
#include <stop_token>

namespace watchpost {

/// Any thread may call a recorder, except where noted.
class Recorder {
public:
    static constexpr qsizetype mostBytesHeld = largestPart;

    /// The sub-stream stands by, and is recorded only in place of the main stream. A backlog is what the main stream's
    /// last connection delivers after it has been replaced, and gets a clip of its own.
    enum class Input : std::uint8_t { Main, Sub, Backlog };
    using News = ClipCutter::News;

    /// `onNews` is called on any thread, and must not block.
    Recorder(std::shared_ptr<Store> store, const CameraId& camera, std::function<void(News)> onNews);

    void configure(const StorageSettings& storage, Duration diskLimit = infoOf(Limit::Disk).standard);
    void follow(const RecordingPlan& plan);
    void setAsleep(bool asleep);
    /// When the sub-stream comes into use, it is recorded from where the main stream broke off.
    void useSubStream(bool use);

    void take(const Packet& packet, Input input = Input::Main) { post({Item::Kind::Packet, input, packet}); }
    void cut(Input input = Input::Main) { post({Item::Kind::Cut, input}); }
    void splice(Input input = Input::Main) { post({Item::Kind::Splice, input}); }

    [[nodiscard]] bool recording() const { return recording_; }

    /// Run this on a thread of its own. After a stop request, it writes the packets that it has and finishes the clip.
    void run(const std::stop_token& stop);
    /// Run this on another thread, so that a power cut takes little of an open clip.
    void keepSynced(const std::stop_token& stop) { syncer_.run(stop); }
    /// Does one round of `run`: writes the packets that have come.
    void work(TimePoint now);
    void finishClip();

private:
    struct Item {
        enum class Kind : std::uint8_t { Packet, Cut, Splice };
        Kind kind;
        Input input;
        Packet packet;
    };

    void post(Item item);
    void handle(const Item& item);
    void standBy(const Item& item);
    void handleBacklog(const Item& item);
    void switchStreams(bool useSub);
    void passNewsOn();

    std::shared_ptr<Store> store_;
    std::function<void(News)> onNews_;
    std::atomic<bool> recording_ = false;
    ClipSyncer syncer_;

    std::mutex mutex_;
    ThreadCondition filling_;
    ClipCutter::Plan newPlan_;
    bool wantsSub_ = false;
    std::vector<Item> inbox_;
    qsizetype inboxBytes_ = 0;
    TimePoint lastPost_;
    /// How long the inbox has waited for a round, without any time for which the whole process stood still.
    Duration waitedForRound_{};
    Duration diskLimit_ = infoOf(Limit::Disk).standard;
    std::optional<TimePoint> toldOfHang_;

    // Only the thread in `run` uses the members below.
    ClipCutter::Plan plan_;
    News freshNews_;
    ClipCutter main_;
    ClipCutter sub_;
    ClipCutter::Plan backlogPlan_;
    std::optional<ClipCutter> backlog_;
    std::vector<Packet> backlogLead_; ///< The frames that a backlog would continue.
    CameraId camera_;
    bool usingSub_ = false;
    PreRoll standby_;
    TimePoint lastMainFrame_ = TimePoint::min();
};

} // namespace watchpost
