#include "camera/camera.h"

#include "camera/camera_outlet.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t secondsInFrameRate = 10;

auto connectionOf(const CameraSettings& camera) {
    return std::tie(camera.url, camera.subUrl, camera.access.username, camera.access.password,
                    camera.access.certificatePin, camera.transport, camera.poll, camera.paused);
}

} // namespace

Camera::Camera(const CameraSettings& camera, const Settings& station, Archive& archive, const Events& events)
    : archive_(archive), events_(events), outlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Watched)),
      mainOutlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Main)), feed_(outlet_), mainFeed_(mainOutlet_) {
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
    co_await taskGroup("camera", [this](TaskGroup& group) {
        if (hasSubStream())
            group.spawn("main stream", runMainFeed());
        group.spawn("snapshots", takeTimedSnapshots());
        return feed_.run(settings_, hasSubStream() ? settings_.subUrl : settings_.url);
    });
}

Async<> Camera::until(std::string_view waitName, std::function<bool()> holds) {
    while (!holds())
        co_await changed_.wait(waitName);
}

Async<> Camera::runMainFeed() {
    const auto needed = [this] { return enlarged_ || settings_.record != Recording::Off; };
    while (true) {
        co_await until("a viewer", needed);
        co_await taskGroup("main stream", [&](TaskGroup& group) -> Async<> {
            const auto connection = group.spawn("main connection", mainFeed_.run(settings_, settings_.url));
            co_await until("its last viewer to leave", std::not_fn(needed));
            connection.cancel({Cause::User, "viewer"});
        });
    }
}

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

Async<> Camera::freshFrame() {
    ++outlet_->framesAskedFor;
    const auto done = qScopeGuard([this] { --outlet_->framesAskedFor; });
    // For a slow camera, the picture that it last sent is its live one.
    const bool slow = feed_.grabLimit() > limits_[Limit::Grab];
    const TimePoint oldest = now() - (slow ? feed_.grabLimit() / 2 : 0s);
    while (!feed_.live() || outlet_->screen.frameArrival() < oldest)
        co_await framed_.wait("a live picture");
}

Async<> Camera::snapshot(FileKind kind) {
    co_await freshFrame();
    const WallTime taken = wallTimeOf(outlet_->screen.frameArrival());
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
    const FramePtr frame = outlet_->screen.frame();
    if (frame && std::exchange(announcedSize_, sizeOf(*frame)) != sizeOf(*frame))
        publish("camera.live", {{"width", announcedSize_.width()}, {"height", announcedSize_.height()}});
}

void Camera::publishStats() {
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
                             {"shed", shed},
                             {"main_received", mainOutlet_->received.load()},
                             {"main_decoded", mainOutlet_->decoded.load()}});
}

} // namespace watchpost
