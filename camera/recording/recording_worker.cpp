#include "camera/recording/recording_worker.h"

#include "camera/base/fault.h"
#include "camera/recording/recorder.h"
#include "core/finally.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/thread_channel.h"

namespace watchpost {
namespace {

/// This time is longer than a recorder's rest between two failures.
constexpr Duration provenAfter = 5s;

constexpr std::size_t mostNewsWaiting = 1024;

using NewsChannel = ThreadChannel<Recorder::News>;

void tell(const Recorder::News& news, const CameraRef& camera, Archive& archive) {
    for (const StoredFile& file : news.saved)
        archive.announce(camera, file);
    if (!news.trouble.isEmpty() && news.ofDisk)
        archive.health.raiseAlarm(news.trouble);
}

struct RecorderThreads {
    explicit RecorderThreads(const std::shared_ptr<Recorder>& recorder)
        : syncer("the clip's sync", std::bind_front(&Recorder::keepSynced, recorder)),
          writer("the clip's writer", std::bind_front(&Recorder::run, recorder)) {}

    Thread syncer;
    Thread writer;
};

/// This task is shielded, and may outlive the worker.
Async<> finishClip(std::unique_ptr<RecorderThreads> threads, std::shared_ptr<NewsChannel> channel, CameraRef camera,
                   Archive& archive, Duration limit) {
    Budget cleanup(infoOf(Limit::Cleanup).scope, limit);
    threads->syncer.requestStop();
    const TimePoint start = now();
    co_await threads->writer.stop(cleanup);
    cleanup.set(limit - (now() - start));
    co_await threads->syncer.stop(cleanup);
    while (const auto news = channel->tryReceive())
        tell(*news, camera, archive);
}

} // namespace

void RecordingWorker::configure(const CameraSettings& camera, const Settings& station) {
    // A new mask restarts the camera. Until then, no trigger may reach the recorder that holds the unmasked pre-roll.
    if (privacy_ != camera.privacy)
        recorder_.reset();
    privacy_ = camera.privacy;
    camera_ = {camera.id(), camera.name};
    demo_ = camera.origin == Origin::Demo;
    storage_ = station.storage;
    limits_ = camera.limits.over(station.limits);
    if (camera.recordsOn() == Recording::Off || camera.paused)
        problem_.clear();
    steer();
}

Async<> RecordingWorker::run() {
    while (true) {
        // The recorder ends by itself only if it gets no thread, because earlier threads are stuck on the disk.
        archive_.health.noteTrouble((co_await attempt(runRecorder())).error());
        attach_(nullptr);
        noteWritingProblem(archive_.health.alarm());
        co_await sleep(5s, "the disk");
    }
}

Async<> RecordingWorker::runRecorder() {
    const auto channel = std::make_shared<NewsChannel>("the end of a clip", mostNewsWaiting);
    const auto recorder =
        std::make_shared<Recorder>(archive_.store(), CameraId{camera_.id, demo_},
                                   [out = channel->sender()](Recorder::News news) { out.trySend(std::move(news)); });
    auto threads = std::make_unique<RecorderThreads>(recorder);
    recorder_ = recorder;
    steer();
    attach_(recorder_);
    co_await finally(
        [&]() -> Async<> {
            while (const auto news = co_await channel->receive()) {
                tell(*news, camera_, archive_);
                hasSavedSinceProblem_ |= !news->saved.empty();
                noteWritingProblem(news->trouble, news->ofDisk ? OutageKind::Disk : OutageKind::BadVideo);
            }
        },
        [&] {
            recorder_.reset();
            attach_(nullptr);
            return shield("finish clip",
                          finishClip(std::move(threads), channel, camera_, archive_, limits_[Limit::Cleanup]));
        });
}

void RecordingWorker::noteWritingProblem(const QString& problem, OutageKind kind) {
    if (problem.isEmpty())
        return;
    lastWritingProblem_ = now();
    hasSavedSinceProblem_ = false;
    if (writingProblem_.isEmpty()) { // The first cause stays, since each later cause names another file.
        writingProblem_ = problem;
        writingTrouble_ = kind;
    }
}

void RecordingWorker::follow(const RecordingPlan& plan) {
    plan_ = plan;
    if (recorder_)
        recorder_->follow(plan);
}

void RecordingWorker::setAsleep(bool asleep) {
    asleep_ = asleep;
    steer();
}

void RecordingWorker::steer() {
    if (!recorder_)
        return;
    recorder_->configure(storage_, limits_[Limit::Disk]);
    recorder_->follow(plan_);
    recorder_->setAsleep(asleep_);
}

bool RecordingWorker::recording() const { return recorder_ && recorder_->recording(); }

void RecordingWorker::review(const QString& mainProblem) {
    const bool calm = now() - lastWritingProblem_ > provenAfter;
    const bool diskIsWell = writingTrouble_ == OutageKind::Disk && !archive_.health.isFailing();
    // The alarm may go on for another reason, such as a lack of room, when the folder is usable again.
    const bool isOutageOver = writingProblem_ == lastOutage_ && archive_.health.outage().isEmpty();
    lastOutage_ = archive_.health.outage();
    if (diskIsWell || isOutageOver ||
        (calm && (recording() || hasSavedSinceProblem_ || writingTrouble_ != OutageKind::Disk)))
        writingProblem_.clear();
    noteWritingProblem(archive_.health.outage());
    if (recorder_)
        recorder_->useSubStream(!mainProblem.isEmpty());

    QString problem = writingProblem_;
    if (problem.isEmpty() && !mainProblem.isEmpty())
        problem = "main stream: " + mainProblem + "; the sub-stream is recorded instead";
    if (problem_ == problem)
        return;
    problem_ = problem;
    if (problem.isEmpty())
        events_.publish(event::RecordingResumed{camera_});
    else
        events_.publish(event::RecordingStopped{camera_, problem});
}

} // namespace watchpost
