// One camera: the stream that is watched, the main stream beside it if it has two, its motion, recording and snapshots.
// Use it from the runtime's thread.
#pragma once

#include "camera/recording/recording_worker.h"
#include "camera/station/feed.h"

namespace watchpost {

class CameraOutlet;

class Camera : public QObject {
public:
    Camera(const CameraSettings& camera, const Settings& station, Archive& archive, const Events& events,
           const std::shared_ptr<DecodeSlots>& decodeSlots);

    /// Returns whether the change needs `run` to start again. Running deadlines move at once.
    bool configure(const CameraSettings& camera, const Settings& station);
    /// Until cancelled; returns at once while paused.
    Async<> run();
    /// Waits for a picture that is live, and saves it. The caller sets the deadline.
    Async<> snapshot();

    [[nodiscard]] const CameraSettings& settings() const { return settings_; }
    [[nodiscard]] const QString& name() const { return settings_.name; }
    [[nodiscard]] CameraId id() const { return {settings_.name, settings_.origin == Origin::Demo}; }

    /// What the grid shows: the sub-stream, if there is one. The camera's state is this feed's.
    [[nodiscard]] Feed& feed() { return feed_; }
    [[nodiscard]] const Feed& feed() const { return feed_; }
    /// With a sub-stream, the main one. It runs only while it is recorded or enlarged.
    [[nodiscard]] Feed& mainFeed() { return mainFeed_; }
    [[nodiscard]] bool hasSubStream() const { return !settings_.subUrl.isEmpty(); }
    void setEnlarged(bool enlarged);

    /// Of the newest frame, while there is an event; in fractions of the picture.
    [[nodiscard]] std::vector<QRectF> motionBoxes() const;
    [[nodiscard]] bool recording() const { return recording_.recording(); }
    [[nodiscard]] const QString& recordingProblem() const { return recording_.problem(); }

    /// A tile has painted the picture of the packet that arrived then.
    void noteShown(TimePoint arrival) {
        ++shown_;
        onShown(arrival);
    }
    Listeners<TimePoint> onShown;
    /// Call once a second.
    void publishStats();
    [[nodiscard]] double framesPerSecond() const { return framesPerSecond_; }
    /// Whether this computer had to drop frames in the last second.
    [[nodiscard]] bool shedding() const { return shedding_; }

private:
    /// Runs what `work` returns for as long as it is needed, each time that it is.
    Async<> whileNeeded(const char* name, std::function<bool()> needed, std::function<Async<>()> work);
    Async<> runFeed(Feed& feed, QString url);
    void attachRecorder(const std::shared_ptr<Recorder>& recorder);
    void reviewRecording();
    Async<> reportMotion();
    Async<> followOneMotion();
    Async<> takeTimedSnapshots();
    /// Saves the first live picture that arrived at this time or later.
    Async<> saveFrom(TimePoint oldest, FileKind kind);
    Async<> until(std::string_view waitName, std::function<bool()> holds);
    void statusChanged();
    void frameCame();
    void publish(const char* event, QJsonObject fields = {}) const;

    CameraSettings settings_;
    Limits limits_;
    Archive& archive_;
    const Events& events_;
    std::shared_ptr<CameraOutlet> outlet_;
    std::shared_ptr<CameraOutlet> mainOutlet_;
    Feed feed_;
    Feed mainFeed_;
    Budget snapshotBudget_{"snapshot", {}};
    Condition changed_;
    Condition framed_;
    RecordingWorker recording_;
    QString mainProblem_;
    TimePoint lastMotion_;
    bool recorderStarted_ = false;
    bool moving_ = false;
    bool enlarged_ = false;
    QSize announcedSize_;
    QString announcedReason_;
    qint64 shown_ = 0;
    std::deque<std::pair<TimePoint, qint64>> receivedSamples_;
    qint64 shedBefore_ = 0;
    double framesPerSecond_ = 0;
    bool shedding_ = false;
};

} // namespace watchpost
