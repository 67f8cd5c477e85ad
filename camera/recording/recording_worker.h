// Runs one camera's recorder, announces its clips, and says when it cannot record. Use it from the runtime's thread.
#pragma once

#include "camera/model/recording_plan.h"
#include "camera/settings/settings.h"
#include "camera/storage/archive.h"

namespace watchpost {

class Recorder;

class RecordingWorker {
public:
    /// This callback gets the recorder that packets must go to, or null when there is no recorder any more.
    using Attach = std::function<void(const std::shared_ptr<Recorder>&)>;

    RecordingWorker(Archive& archive, EventBus& events, Attach attach)
        : archive_(archive), events_(events), attach_(std::move(attach)) {}

    void configure(const CameraSettings& camera, const Settings& station);
    /// Runs until cancelled; then the clip is finished under a shield, within the cleanup budget.
    Async<> run();

    void follow(const RecordingPlan& plan);
    void setAsleep(bool asleep);
    /// Call once a second. If only the sub-stream gives video, `mainProblem` says why the main stream does not.
    void review(const QString& mainProblem);

    [[nodiscard]] bool recording() const;
    /// Why the camera is not recorded as it should be. The text is empty while all is well.
    [[nodiscard]] const QString& problem() const { return problem_; }
    /// The part of `problem` that is about writing clips, and its kind.
    [[nodiscard]] const QString& writingProblem() const { return writingProblem_; }
    [[nodiscard]] OutageKind writingTrouble() const { return writingTrouble_; }

private:
    Async<> runRecorder();
    void steer();
    void noteWritingProblem(const QString& problem, OutageKind kind = OutageKind::Disk);

    Archive& archive_;
    EventBus& events_;
    Attach attach_;
    CameraRef camera_;
    bool demo_ = false;
    StorageSettings storage_;
    Limits limits_;
    std::shared_ptr<Recorder> recorder_;
    Shapes privacy_;
    RecordingPlan plan_;
    bool asleep_ = false;
    QString lastOutage_;
    QString writingProblem_;
    OutageKind writingTrouble_ = OutageKind::Disk;
    TimePoint lastWritingProblem_;
    bool hasSavedSinceProblem_ = false;
    QString problem_;
};

} // namespace watchpost
