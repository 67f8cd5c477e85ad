// Runs one camera's recorder, announces its clips, and says when it cannot record. Use it from the runtime's thread.
#pragma once

#include "camera/settings/settings.h"
#include "camera/storage/archive.h"

namespace watchpost {

class Recorder;

class RecordingWorker {
public:
    /// Gets the recorder that packets must go to, and null when there is none any more.
    using Attach = std::function<void(const std::shared_ptr<Recorder>&)>;

    RecordingWorker(Archive& archive, EventBus& events, Attach attach)
        : archive_(archive), events_(events), attach_(std::move(attach)) {}

    void configure(const CameraSettings& camera, const Settings& station);
    /// Until cancelled; then the clip is finished under a shield, within the cleanup budget.
    Async<> run();

    /// Outside its schedule the recorder keeps only its pre-roll, so that it can begin on time.
    void setScheduled(bool scheduled);
    void noteMotion(TimePoint time);
    /// For an event that may turn out to be wanted.
    void keepPreRollOf(std::optional<TimePoint> eventStart);
    /// Call once a second. `mainProblem` is why the main stream gives nothing though the sub-stream does, if so.
    void review(const QString& mainProblem, Duration longestPause);

    [[nodiscard]] bool recording() const;
    /// Why the camera is not recorded as it should be; empty if it is.
    [[nodiscard]] const QString& problem() const { return problem_; }
    [[nodiscard]] const QString& diskProblem() const { return diskProblem_; }
    /// The last packets that are wanted, for a camera that last saw motion then, if it ever did.
    [[nodiscard]] static TimePoint wantedUntil(Recording mode, std::optional<TimePoint> lastMotion, Duration postRoll);

private:
    Async<> runRecorder();
    void steer();
    void noteDiskTrouble(const QString& trouble);

    Archive& archive_;
    EventBus& events_;
    Attach attach_;
    CameraRef camera_;
    bool demo_ = false;
    Recording mode_ = Recording::Off;
    StorageSettings storage_;
    Limits limits_;
    std::shared_ptr<Recorder> recorder_;
    std::optional<TimePoint> lastMotion_;
    std::optional<TimePoint> undecidedEvent_;
    std::optional<TimePoint> unscheduledSince_;
    QString diskProblem_;
    TimePoint lastDiskTrouble_;
    QString problem_;
};

} // namespace watchpost
