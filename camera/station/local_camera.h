// Wires one camera's workers together: its feeds, recording, motion events and snapshots. Its id and name never change.
// Use it from the runtime's thread.
#pragma once

#include "camera/recording/recording_worker.h"
#include "camera/station/camera_reporter.h"
#include "camera/station/condition_reporter.h"
#include "camera/station/motion_events.h"
#include "camera/station/object_events.h"
#include "camera/station/sight_reporter.h"
#include "camera/station/steering.h"
#include "camera/trigger/policy.h"

namespace watchpost {

class LocalCamera final : public Camera {
public:
    /// What all cameras share.
    struct Services {
        Archive& archive;
        EventBus& events;
        Budgets& budgets;
        ModelPool& models;
        std::shared_ptr<DecodeSlots> decodeSlots;
    };

    LocalCamera(const CameraSettings& camera, const Settings& station, const Services& services);

    /// Returns whether the change needs `run` to start again. Running deadlines move at once.
    bool configure(const CameraSettings& camera, const Settings& station);
    /// Until cancelled; returns at once while paused.
    Async<> run();
    /// Call once a second.
    void report();
    /// This computer did not run Watchpost at that time.
    void noteStoodStill(Interval during);
    /// While the computer goes to sleep, no clip is open.
    void setAsleep(bool asleep) { recording_.setAsleep(asleep); }
    /// Sends the stream's packets there, from its last keyframe. The main stream runs for as long as the result is
    /// kept.
    [[nodiscard]] std::shared_ptr<void> addViewer(StreamKind stream, const ThreadChannel<Packet>::Sender& viewer);
    [[nodiscard]] bool moving() const { return motion_.moving(); }
    [[nodiscard]] Snapshots& snapshots() { return snapshots_; }
    [[nodiscard]] Feed& feed() { return feed_; }
    [[nodiscard]] CameraOutlet& outlet() { return *outlet_; }
    [[nodiscard]] Feed& mainFeed() { return mainFeed_; }

    [[nodiscard]] const CameraSettings& settings() const override { return settings_; }
    [[nodiscard]] const FeedStatus& status(StreamKind stream) const override { return feedOf(stream).status(); }
    [[nodiscard]] Duration staleAfter(StreamKind stream) const override { return feedOf(stream).grabLimit(); }
    [[nodiscard]] Screen& screen(StreamKind stream) const override { return feedOf(stream).outlet().screen; }
    [[nodiscard]] CameraActivity activity() const override;
    [[nodiscard]] std::vector<QRectF> motionBoxes() const override;
    [[nodiscard]] std::vector<Detection> objects() const override { return objects_.objects(); }
    void setEnlarged(bool enlarged) override;
    void setListener(std::shared_ptr<SoundQueue> listener) override;
    Async<> move(PtzVelocity velocity) override { return steering_->move(velocity); }
    Async<std::vector<PtzPreset>> presets() override { return steering_->presets(); }
    Async<> goToPreset(QString token) override { return steering_->goToPreset(std::move(token)); }

private:
    [[nodiscard]] const Feed& feedOf(StreamKind stream) const { return stream == StreamKind::Main ? mainFeed_ : feed_; }
    /// Runs what `work` returns for as long as it is needed, each time that it is.
    Async<> whileNeeded(const char* name, std::function<bool()> needed, std::function<Async<>()> work);
    Async<> until(std::string_view waitName, std::function<bool()> holds);
    Async<> runFeed(Feed& feed, QString url);
    void attachRecorder(const std::shared_ptr<Recorder>& recorder);
    void noteFrame();
    /// Hands the policy what has been learnt, and the recorder what the policy makes of it.
    void decide();
    [[nodiscard]] Recording modeNow() const;
    void followSchedule();
    void routeSound();
    [[nodiscard]] bool keepsOnlyObjects() const {
        return settings_.recordsOn() == Recording::Objects && objects_.enabled();
    }
    void reviewRecording();
    void reviewCondition();
    void followStatus();

    CameraSettings settings_;
    EventBus& events_;
    std::shared_ptr<CameraOutlet> outlet_;
    std::shared_ptr<CameraOutlet> mainOutlet_;
    std::shared_ptr<LoginRetries> logins_ = std::make_shared<LoginRetries>();
    Feed feed_;
    Feed mainFeed_;
    CameraReporter reporter_;
    ConditionReporter condition_;
    SightReporter sight_;
    Snapshots snapshots_;
    MotionEvents motion_;
    ObjectEvents objects_;
    RecordingWorker recording_;
    std::shared_ptr<Steering> steering_;
    Condition changed_;
    QString mainProblem_;
    RecordingPolicy policy_;
    Duration postRoll_{};
    TimePoint decidedAt_;
    TimePoint motionHeardOf_; ///< The outlet's `lastMotion` at that time.
    TimePoint newestFrame_;
    std::vector<Trigger> triggers_; ///< Since that decision.
    std::vector<Finding> findings_; ///< That the ledger has yet to hear of.
    bool recorderStarted_ = false;
    int mainViewers_ = 0;
    bool enlarged_ = false;
    bool scheduled_ = true;
    std::shared_ptr<SoundQueue> listener_;
};

} // namespace watchpost
