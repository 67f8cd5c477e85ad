#include "camera/recording/recording_worker.h"

#include "camera/base/fault.h"
#include "camera/recording/recorder.h"
#include "core/finally.h"
#include "core/shield.h"
#include "core/sleep.h"

namespace watchpost {
namespace {

/// Longer than a recorder rests between two failures.
constexpr Duration provenAfter = 5s;

/// Returns the trouble.
QString tellNews(Recorder& recorder, Archive& archive) {
    const Recorder::News news = recorder.takeNews();
    for (const StoredFile& file : news.saved)
        archive.announce(file);
    if (!news.trouble.isEmpty())
        archive.raiseAlarm(news.trouble);
    return news.trouble;
}

Async<> finishClip(std::unique_ptr<Thread> writer, std::shared_ptr<Recorder> recorder, Archive& archive,
                   Duration limit) {
    Budget cleanup(infoOf(Limit::Cleanup).scope, limit);
    co_await writer->stop(cleanup);
    tellNews(*recorder, archive);
}

} // namespace

void RecordingWorker::configure(const CameraSettings& camera, const Settings& station) {
    camera_ = {camera.name, camera.origin == Origin::Demo};
    mode_ = camera.record;
    storage_ = station.storage;
    cleanupLimit_ = camera.limits.over(station.limits)[Limit::Cleanup];
    if (mode_ == Recording::Off || camera.paused)
        problem_.clear();
    steer();
}

Async<> RecordingWorker::run() {
    while (true) {
        // It ends by itself only if it gets no thread, because earlier ones are stuck on the disk.
        archive_.noteTrouble((co_await attempt(runRecorder())).error());
        attach_(nullptr);
        noteDiskTrouble(archive_.alarm());
        co_await sleep(5s, "the disk");
    }
}

Async<> RecordingWorker::runRecorder() {
    Doorbell bell;
    const auto recorder = std::make_shared<Recorder>(archive_.store(), camera_, bell.ringer());
    auto writer = std::make_unique<Thread>("the clip's writer", std::bind_front(&Recorder::run, recorder));
    recorder_ = recorder;
    steer();
    attach_(recorder_);
    co_await finally(followNews(bell), [&] {
        recorder_.reset();
        attach_(nullptr);
        return shield("finish clip", finishClip(std::move(writer), recorder, archive_, cleanupLimit_));
    });
}

Async<> RecordingWorker::followNews(Doorbell& bell) {
    while (true) {
        noteDiskTrouble(tellNews(*recorder_, archive_));
        co_await bell.wait("the end of a clip");
    }
}

void RecordingWorker::noteDiskTrouble(const QString& trouble) {
    if (trouble.isEmpty())
        return;
    lastDiskTrouble_ = now();
    if (diskProblem_.isEmpty()) // The first cause stays, since each later one names another file.
        diskProblem_ = trouble;
}

void RecordingWorker::noteMotion(TimePoint time) {
    lastMotion_ = time;
    steer();
}

TimePoint RecordingWorker::wantedUntil(Recording mode, std::optional<TimePoint> lastMotion, Duration postRoll) {
    if (mode == Recording::Always)
        return TimePoint::max();
    return lastMotion ? *lastMotion + std::max<Duration>(postRoll, 1s) : TimePoint::min();
}

void RecordingWorker::steer() {
    if (!recorder_)
        return;
    recorder_->configure(storage_);
    recorder_->recordUntil(wantedUntil(mode_, lastMotion_, storage_.postRoll));
}

bool RecordingWorker::recording() const { return recorder_ && recorder_->recording(); }

void RecordingWorker::review(const QString& mainProblem) {
    if (archive_.alarm().isEmpty() || (recording() && now() - lastDiskTrouble_ > provenAfter))
        diskProblem_.clear();
    noteDiskTrouble(archive_.outage());
    if (recorder_)
        recorder_->useSubStream(!mainProblem.isEmpty());

    QString problem = diskProblem_;
    if (problem.isEmpty() && !mainProblem.isEmpty())
        problem = "main stream: " + mainProblem + "; the sub-stream is recorded instead";
    if (std::exchange(problem_, problem) == problem)
        return;
    if (problem.isEmpty())
        events_("recording.resumed", {{"camera", camera_.name}});
    else
        events_("recording.stopped", {{"camera", camera_.name}, {"reason", problem}});
}

} // namespace watchpost
