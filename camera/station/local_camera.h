// Wires one camera's workers together: its feeds, recording, motion events and snapshots. Its id and name never change.
// Use it from the runtime's thread.
#pragma once

#include "camera/account/audit_trail.h"
#include "camera/contract/served.h"
#include "camera/feed/camera_reporter.h"
#include "camera/feed/condition_reporter.h"
#include "camera/feed/sight_keeper.h"
#include "camera/feed/sight_reporter.h"
#include "camera/feed/stability.h"
#include "camera/onvif/steering.h"
#include "camera/recording/recording_worker.h"
#include "camera/trigger/camera_triggers.h"

namespace watchpost {

class LocalCamera final : public ServedCamera {
public:
    /// What all cameras share.
    struct Services {
        Archive& archive;
        EventBus& events;
        Budgets& budgets;
        ModelPool& models;
        std::shared_ptr<DecodeSlots> decodeSlots;
        std::function<void(const QString& id)> restart;
        AuditTrail& trail;
    };

    LocalCamera(const CameraSettings& camera, const Settings& station, const Services& services);

    /// Returns whether the change needs `run` to start again. Running deadlines move at once.
    bool configure(const CameraSettings& camera, const Settings& station);
    /// Runs until cancelled; returns at once while paused.
    Async<> run();
    /// Call once a second.
    void report();
    /// Records now, as an event with this text. Throws a `Fault` that says why it cannot.
    void raiseEvent(const QString& text, double seconds);
    /// Notes that this computer did not run Watchpost during the interval.
    void noteStoodStill(Interval during) { triggers_.noteStoodStill(during); }
    /// While the computer goes to sleep, no clip is open.
    void setAsleep(bool asleep) { recording_.setAsleep(asleep); }
    [[nodiscard]] Snapshots& snapshots() { return snapshots_; }
    [[nodiscard]] CameraOutlet& outlet() { return *outlet_; }

    [[nodiscard]] const CameraSettings& settings() const override { return settings_; }
    [[nodiscard]] const FeedStatus& status(StreamKind stream) const override { return feedOf(stream).status(); }
    [[nodiscard]] Duration staleAfter(StreamKind stream) const override { return feedOf(stream).staleAfter(); }
    [[nodiscard]] Screen& screen(StreamKind stream) const override { return feedOf(stream).outlet().screen; }
    [[nodiscard]] CameraActivity activity() const override;
    [[nodiscard]] std::vector<QRectF> motionBoxes() const override;
    [[nodiscard]] std::vector<Detection> objects() const override { return triggers_.objects.objects(); }
    void setEnlarged(bool enlarged) override;
    void setListener(std::shared_ptr<SoundQueue> listener) override;
    [[nodiscard]] std::shared_ptr<void> addViewer(StreamKind stream,
                                                  const ThreadChannel<Packet>::Sender& packets) override;
    Async<QByteArray> liveJpeg() override { return snapshots_.liveJpeg(); }
    Async<> decodeFrameSince(TimePoint oldest, TimePoint latest) override {
        return snapshots_.awaitPictureFrom(oldest, latest);
    }
    [[nodiscard]] bool moving() const override { return triggers_.motion.moving() || triggers_.own.active(); }
    CommandResult reconnect() override;
    CommandResult acceptView() override;
    CommandResult forgetViews() override;
    Async<> move(PtzVelocity velocity) override;
    Async<std::vector<PtzPreset>> presets() override { return steering_->presets(); }
    Async<> goToPreset(QString token) override;

private:
    [[nodiscard]] const Feed& feedOf(StreamKind stream) const { return stream == StreamKind::Main ? mainFeed_ : feed_; }
    /// Runs the task that `work` returns whenever `needed` holds, and for as long as it holds.
    Async<> whileNeeded(const char* name, std::function<bool()> needed, std::function<Async<>()> work);
    Async<> until(std::string_view waitName, std::function<bool()> holds);
    Async<> runFeed(Feed& feed, QString url);
    Async<> offerLiveParts();
    void attachRecorder(const std::shared_ptr<Recorder>& recorder);
    void routeSound();
    void tellOfProblem();
    void reviewStability();
    void reviewRecording();
    void reviewCondition();
    void updateFromStatus();

    CameraSettings settings_;
    EventBus& events_;
    Budgets& budgets_;
    std::function<void(const QString& id)> restart_;
    AuditTrail& trail_;
    std::shared_ptr<CameraOutlet> outlet_;
    std::shared_ptr<CameraOutlet> mainOutlet_;
    std::shared_ptr<LoginRetries> logins_ = std::make_shared<LoginRetries>();
    Feed feed_;
    Feed mainFeed_;
    CameraReporter reporter_;
    ConditionReporter condition_;
    SightReporter sight_;
    SightKeeper usualSight_;
    Stability stability_;
    bool toldUnstable_ = false;
    Snapshots snapshots_;
    RecordingWorker recording_;
    CameraTriggers triggers_;
    std::shared_ptr<Steering> steering_;
    Condition changed_;
    QString mainProblem_;
    std::optional<Lane::Problem> toldProblem_;
    bool recorderStarted_ = false;
    bool hasNewMask_ = false;
    int mainViewers_ = 0;
    bool enlarged_ = false;
    bool goesOffSite_ = false;
    Milliseconds preRoll_{};
    std::shared_ptr<SoundQueue> listener_;
};

} // namespace watchpost
