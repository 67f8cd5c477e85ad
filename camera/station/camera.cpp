#include "camera/station/camera.h"

#include "camera/station/camera_outlet.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t secondsInFrameRate = 10;
/// A shorter pause does not end a motion event.
constexpr Duration stillAfter = 2s;
/// Two streams that fail within this time have failed together.
constexpr Duration sameMoment = 200ms;

auto connectionOf(const CameraSettings& camera) {
    return std::tie(camera.url, camera.subUrl, camera.access.username, camera.access.password,
                    camera.access.certificatePin, camera.transport, camera.poll, camera.paused);
}

} // namespace

Camera::Camera(const CameraSettings& camera, const Settings& station, Archive& archive, const Events& events,
               const std::shared_ptr<DecodeSlots>& decodeSlots)
    : archive_(archive), events_(events),
      outlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Watched, decodeSlots)),
      mainOutlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Main, decodeSlots)), feed_(outlet_),
      mainFeed_(mainOutlet_), recording_(archive, events, std::bind_front(&Camera::attachRecorder, this)) {
    feed_.onStatus.add(this, [this] { statusChanged(); });
    feed_.onFrame.add(this, [this] { frameCame(); });
    configure(camera, station);
}

bool Camera::configure(const CameraSettings& camera, const Settings& station) {
    const bool restart = connectionOf(camera) != connectionOf(settings_);
    settings_ = camera;
    limits_ = camera.limits.over(station.limits);
    feed_.configure(camera, station.limits);
    mainFeed_.configure(camera, station.limits);
    snapshotBudget_.set(limits_[Limit::SnapshotAll]);
    outlet_->setMotionSettings(camera.motion);
    recording_.configure(camera, station);
    changed_.notifyAll();
    return restart;
}

void Camera::setEnlarged(bool enlarged) {
    enlarged_ = enlarged;
    changed_.notifyAll();
}

Async<> Camera::run() {
    if (settings_.paused)
        co_return;
    currentTask().setTag(name());
    announcedReason_.clear();
    recorderStarted_ = false;
    const auto tellOfEnd = qScopeGuard([this] { publish("camera.stopped"); });
    co_await taskGroup("camera", [this](TaskGroup& group) {
        const auto recorded = [this] { return settings_.record != Recording::Off; };
        group.spawn("recorder", whileNeeded("recording", recorded, [this] { return recording_.run(); }));
        if (hasSubStream())
            group.spawn("main stream", whileNeeded(
                                           "main connection", [this, recorded] { return enlarged_ || recorded(); },
                                           [this] { return runFeed(mainFeed_, settings_.url); }));
        group.spawn("motion", reportMotion());
        group.spawn("snapshots", takeTimedSnapshots());
        return runFeed(feed_, hasSubStream() ? settings_.subUrl : settings_.url);
    });
}

Async<> Camera::until(std::string_view waitName, std::function<bool()> holds) {
    while (!holds())
        co_await changed_.wait(waitName);
}

Async<> Camera::whileNeeded(const char* name, std::function<bool()> needed, std::function<Async<>()> work) {
    while (true) {
        co_await until("a need for it", needed);
        co_await taskGroup(name, [&](TaskGroup& group) -> Async<> {
            const auto worker = group.spawn(name, work());
            co_await until("the need to pass", std::not_fn(needed));
            worker.cancel({Cause::User, "no longer needed"});
        });
    }
}

Async<> Camera::runFeed(Feed& feed, QString url) {
    // A recorder that came after the first keyframe would lose all up to the second.
    co_await until("the recorder", [this] { return settings_.record == Recording::Off || recorderStarted_; });
    co_await feed.run(settings_, std::move(url));
}

void Camera::attachRecorder(const std::shared_ptr<Recorder>& recorder) {
    outlet_->setRecorder(recorder, hasSubStream() ? Recorder::Input::Sub : Recorder::Input::Main);
    mainOutlet_->setRecorder(recorder, Recorder::Input::Main);
    recorderStarted_ = true;
    changed_.notifyAll();
}

/// A main stream that fails along with the sub-stream is the camera's loss, and is told as that.
void Camera::reviewRecording() {
    if (settings_.paused || settings_.record == Recording::Off)
        return;
    const FeedStatus& main = mainFeed_.status();
    const bool subIsWell = feed_.live() && outlet_->lastPacket.load() > main.lostAt + sameMoment;
    const bool failedSince = main.lostAt > feed_.status().liveSince || main.nextTry > now() + 1s;
    if (!hasSubStream() || mainFeed_.live())
        mainProblem_.clear();
    else if (!main.reason.isEmpty() && subIsWell && failedSince)
        mainProblem_ = main.reason;
    recording_.review(mainProblem_);
}

Async<> Camera::reportMotion() {
    while (true) {
        co_await until("motion", [this, before = lastMotion_] { return lastMotion_ != before; });
        moving_ = true;
        publish("motion.start");
        const auto tellOfEnd = qScopeGuard([this] {
            moving_ = false;
            publish("motion.end");
        });
        co_await followOneMotion();
    }
}

Async<> Camera::followOneMotion() {
    if (settings_.record != Recording::Off)
        static_cast<void>(co_await attempt(waitFor(snapshotBudget_, saveFrom(lastMotion_, FileKind::MotionSnapshot))));
    const auto stillAt = [this] { return lastMotion_ + std::max(stillAfter, feed_.grabLimit()); };
    while (now() < stillAt())
        co_await sleepUntil(stillAt(), "stillness");
}

std::vector<QRectF> Camera::motionBoxes() const { return moving_ ? outlet_->boxes() : std::vector<QRectF>(); }

Async<> Camera::takeTimedSnapshots() {
    std::optional<TimePoint> last;
    const auto wanted = [this] { return feed_.live() && settings_.snapshotEvery > 0s; };
    while (true) {
        co_await until("its turn", wanted);
        const TimePoint due = last ? *last + settings_.snapshotEvery : now();
        if (due > now()) { // In short steps, so that a new interval holds at once.
            co_await sleepUntil(std::min<TimePoint>(due, now() + 1s), "its turn");
            continue;
        }
        last = now() - due < 1s ? due : now();
        // A miss shows as a cancellation or as the disk's alarm, and the next one may work.
        static_cast<void>(co_await attempt(waitFor(snapshotBudget_, snapshot())));
    }
}

Async<> Camera::snapshot() {
    // For a slow camera, the picture that it last sent is its live one.
    const bool slow = feed_.grabLimit() > limits_[Limit::Grab];
    co_await saveFrom(now() - (slow ? feed_.grabLimit() / 2 : 0s), FileKind::Snapshot);
}

Async<> Camera::saveFrom(TimePoint oldest, FileKind kind) {
    {
        ++outlet_->framesAskedFor;
        const auto done = qScopeGuard([this] { --outlet_->framesAskedFor; });
        while (!feed_.live() || outlet_->screen.frameCaptured() < oldest)
            co_await framed_.wait("a live picture");
    }
    const WallTime taken = wallTimeOf(outlet_->screen.frameCaptured());
    archive_.announce(
        co_await archive_.use([camera = id(), kind, taken, frame = outlet_->screen.frame()](Store& store) {
            return store.saveSnapshot(camera, kind, taken, toJpeg(Renderer().render(*frame, shownSizeOf(*frame))));
        }));
}

void Camera::publish(const char* event, QJsonObject fields) const {
    fields["camera"] = name();
    events_(event, fields);
}

void Camera::statusChanged() {
    const FeedStatus& status = feed_.status();
    announcedSize_ = {};
    receivedSamples_.clear();
    framesPerSecond_ = 0;
    if (feed_.live())
        announcedReason_.clear();
    // A camera that is off all night is told of once.
    if (status.state == FeedStatus::State::Lost && std::exchange(announcedReason_, status.reason) != status.reason)
        publish("camera.lost",
                {{"reason", status.reason}, {"retry_ms", qint64{toMilliseconds(status.nextTry - now())}}});
    changed_.notifyAll();
}

void Camera::frameCame() {
    framed_.notifyAll();
    if (const TimePoint seen = outlet_->lastMotion; std::exchange(lastMotion_, seen) != seen) {
        recording_.noteMotion(seen);
        if (!moving_)
            changed_.notifyAll();
    }
    const FramePtr frame = outlet_->screen.frame();
    if (frame && std::exchange(announcedSize_, sizeOf(*frame)) != sizeOf(*frame))
        publish("camera.live", {{"width", announcedSize_.width()}, {"height", announcedSize_.height()}});
}

void Camera::publishStats() {
    reviewRecording();
    const qint64 received = outlet_->received;
    const qint64 shed = outlet_->shed + mainOutlet_->shed;
    shedding_ = std::exchange(shedBefore_, shed) != shed;
    if (feed_.live()) {
        if (!receivedSamples_.empty()) {
            const auto [since, count] = receivedSamples_.front();
            framesPerSecond_ = static_cast<double>(received - count) / toSeconds(now() - since);
        }
        receivedSamples_.emplace_back(now(), received);
        if (receivedSamples_.size() > secondsInFrameRate)
            receivedSamples_.pop_front();
    }
    publish("camera.stats", {{"received", received},
                             {"decoded", outlet_->decoded.load()},
                             {"analysed", outlet_->analysed.load()},
                             {"shown", shown_},
                             {"live", feed_.live()},
                             {"motion", moving_},
                             {"shed", shed},
                             {"main_received", mainOutlet_->received.load()},
                             {"main_decoded", mainOutlet_->decoded.load()}});
}

} // namespace watchpost
