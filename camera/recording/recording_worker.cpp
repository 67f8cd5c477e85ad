#include "camera/recording/recording_worker.h"

#include "camera/base/fault.h"
#include "camera/recording/recorder.h"
#include "core/finally.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/thread_channel.h"

namespace watchpost {
namespace {

/// Longer than a recorder rests between two failures.
constexpr Duration provenAfter = 5s;

constexpr std::size_t mostNewsWaiting = 1024;

using NewsChannel = ThreadChannel<Recorder::News>;

void tell(const Recorder::News& news, const CameraRef& camera, Archive& archive) {
    for (const StoredFile& file : news.saved)
        archive.announce(camera, file);
    if (!news.trouble.isEmpty())
        archive.health.raiseAlarm(news.trouble);
}

/// It may outlive the worker.
Async<> finishClip(std::unique_ptr<Thread> writer, std::shared_ptr<NewsChannel> channel, CameraRef camera,
                   Archive& archive, Duration limit) {
    Budget cleanup(infoOf(Limit::Cleanup).scope, limit);
    co_await writer->stop(cleanup);
    while (const auto news = channel->tryReceive())
        tell(*news, camera, archive);
}

} // namespace

void RecordingWorker::configure(const CameraSettings& camera, const Settings& station) {
    camera_ = {camera.id(), camera.name};
    demo_ = camera.origin == Origin::Demo;
    mode_ = camera.record;
    storage_ = station.storage;
    limits_ = camera.limits.over(station.limits);
    if (mode_ == Recording::Off || camera.paused)
        problem_.clear();
    steer();
}

Async<> RecordingWorker::run() {
    while (true) {
        // It ends by itself only if it gets no thread, because earlier ones are stuck on the disk.
        archive_.health.noteTrouble((co_await attempt(runRecorder())).error());
        attach_(nullptr);
        noteDiskTrouble(archive_.health.alarm());
        co_await sleep(5s, "the disk");
    }
}

Async<> RecordingWorker::runRecorder() {
    const auto channel = std::make_shared<NewsChannel>("the end of a clip", mostNewsWaiting);
    const auto recorder =
        std::make_shared<Recorder>(archive_.store(), CameraId{camera_.id, demo_},
                                   [out = channel->sender()](Recorder::News news) { out.trySend(std::move(news)); });
    auto writer = std::make_unique<Thread>("the clip's writer", std::bind_front(&Recorder::run, recorder));
    recorder_ = recorder;
    steer();
    attach_(recorder_);
    co_await finally(
        [&]() -> Async<> {
            while (const auto news = co_await channel->receive()) {
                tell(*news, camera_, archive_);
                noteDiskTrouble(news->trouble);
            }
        },
        [&] {
            recorder_.reset();
            attach_(nullptr);
            return shield("finish clip",
                          finishClip(std::move(writer), channel, camera_, archive_, limits_[Limit::Cleanup]));
        });
}

void RecordingWorker::noteDiskTrouble(const QString& trouble) {
    if (trouble.isEmpty())
        return;
    lastDiskTrouble_ = now();
    if (diskProblem_.isEmpty()) // The first cause stays, since each later one names another file.
        diskProblem_ = trouble;
}

void RecordingWorker::setScheduled(bool scheduled) {
    if (scheduled != unscheduledSince_.has_value())
        return;
    unscheduledSince_ = scheduled ? std::nullopt : std::optional(recording() ? now() : TimePoint::min());
    steer();
}

void RecordingWorker::noteMotion(TimePoint time) {
    lastMotion_ = std::max(lastMotion_.value_or(time), time);
    steer();
}

void RecordingWorker::keepPreRollOf(std::optional<TimePoint> eventStart) {
    if (std::exchange(undecidedEvent_, eventStart) != eventStart)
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
    recorder_->configure(storage_, limits_[Limit::Disk]);
    recorder_->recordUntil(
        std::min(wantedUntil(mode_, lastMotion_, storage_.postRoll), unscheduledSince_.value_or(TimePoint::max())),
        undecidedEvent_);
}

bool RecordingWorker::recording() const { return recorder_ && recorder_->recording(); }

void RecordingWorker::review(const QString& mainProblem, Duration longestPause) {
    if (archive_.health.alarm().isEmpty() || (recording() && now() - lastDiskTrouble_ > provenAfter))
        diskProblem_.clear();
    noteDiskTrouble(archive_.health.outage());
    if (recorder_) {
        recorder_->useSubStream(!mainProblem.isEmpty());
        recorder_->setLongestPause(longestPause);
    }

    QString problem = diskProblem_;
    if (problem.isEmpty() && !mainProblem.isEmpty())
        problem = "main stream: " + mainProblem + "; the sub-stream is recorded instead";
    if (std::exchange(problem_, problem) == problem)
        return;
    if (problem.isEmpty())
        events_.publish(event::RecordingResumed{camera_});
    else
        events_.publish(event::RecordingStopped{camera_, problem});
}

} // namespace watchpost
