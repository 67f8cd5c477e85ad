#include "camera/station/local_camera.h"

#include "camera/station/camera_outlet.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

/// Two streams that fail within this time have failed together.
constexpr Duration sameMoment = 200ms;
constexpr Duration decideEvery = 250ms;

auto connectionOf(const CameraSettings& camera) {
    return std::tie(camera.url, camera.subUrl, camera.access.username, camera.access.password,
                    camera.access.certificatePin, camera.transport, camera.poll, camera.paused, camera.orientation);
}

} // namespace

LocalCamera::LocalCamera(const CameraSettings& camera, const Settings& station, const Services& services)
    : events_(services.events),
      outlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Watched, services.decodeSlots)),
      mainOutlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Main, services.decodeSlots)),
      feed_(outlet_, logins_), mainFeed_(mainOutlet_, logins_),
      reporter_({camera.id(), camera.name}, feed_, *outlet_, *mainOutlet_, services.events),
      condition_({camera.id(), camera.name}, services.events), sight_({camera.id(), camera.name}, services.events),
      snapshots_(feed_, services.archive), motion_({camera.id(), camera.name}, feed_, snapshots_, services.events),
      objects_({settings_, *outlet_, motion_, snapshots_, services.models, services.budgets, services.events,
                [this] {
                    triggers_.push_back({Trigger::Source::Object, {motion_.latest().from, now()}});
                    decide();
                }}),
      recording_(services.archive, services.events, std::bind_front(&LocalCamera::attachRecorder, this)),
      steering_(std::make_shared<Steering>(outlet_, services.budgets, services.events)) {
    EventBus& events = services.events;
    events.on<event::MotionStarted, event::MotionEnded>(this, [this](const auto& motion) {
        if (motion.camera.id == settings_.id())
            objects_.notice();
    });
    for (const StreamKind stream : {StreamKind::Watched, StreamKind::Main}) {
        connect(&feedOf(stream), &Feed::statusChanged, this, &Camera::statusChanged);
        connect(&feedOf(stream), &Feed::frameArrived, this, [this, stream] { emit frameArrived(stream); });
        connect(&feedOf(stream), &Feed::closed, this, [&events](std::uint64_t cancellation, Duration took) {
            events.publish(event::ConnectionClosed{cancellation, took});
        });
        connect(&feedOf(stream), &Feed::resumed, this, [this, &events](Duration silence) {
            events.publish(event::StallEnded{{settings_.id(), name()}, silence});
        });
    }
    connect(&feed_, &Feed::frameArrived, this, &LocalCamera::noteFrame);
    connect(&feed_, &Feed::statusChanged, this, &LocalCamera::followStatus);
    connect(this, &Camera::shown, &reporter_, &CameraReporter::noteShown);
    configure(camera, station);
}

bool LocalCamera::configure(const CameraSettings& camera, const Settings& station) {
    const bool restart = connectionOf(camera) != connectionOf(settings_);
    if (camera.url != settings_.url || camera.access != settings_.access)
        *logins_ = {};
    settings_ = camera;
    postRoll_ = station.storage.postRoll;
    steering_->configure(camera);
    feed_.configure(camera, station.limits);
    mainFeed_.configure(camera, station.limits);
    snapshots_.configure(camera, station.limits);
    recording_.configure(camera, station);
    outlet_->configure(camera);
    mainOutlet_->configure(camera);
    outlet_->keepsMovingFrames = objects_.enabled();
    motion_.takesSnapshots = !keepsOnlyObjects();
    followSchedule();
    decide();
    reviewCondition();
    changed_.notifyAll();
    return restart;
}

void LocalCamera::setEnlarged(bool enlarged) {
    enlarged_ = enlarged;
    changed_.notifyAll();
}

std::shared_ptr<void> LocalCamera::addViewer(StreamKind stream, const ThreadChannel<Packet>::Sender& viewer) {
    const int count = stream == StreamKind::Main && hasSubStream() ? 1 : 0;
    (count > 0 ? mainOutlet_ : outlet_)->addViewer(viewer);
    mainViewers_ += count;
    changed_.notifyAll();
    return {nullptr, [this, count](void*) {
                mainViewers_ -= count;
                changed_.notifyAll();
            }};
}

void LocalCamera::setListener(std::shared_ptr<SoundQueue> listener) {
    listener_ = std::move(listener);
    routeSound();
}

/// Many cameras have sound only on their main stream.
void LocalCamera::routeSound() {
    outlet_->setListener(listener_);
    mainOutlet_->setListener(outlet_->hasSound ? nullptr : listener_);
}

void LocalCamera::followSchedule() {
    const bool begins = settings_.scheduledNow() && !scheduled_;
    scheduled_ = settings_.scheduledNow();
    snapshots_.keepsMotion = scheduled_ && settings_.record != Recording::Off;
    if (begins)
        motion_.beginAnew();
}

Async<> LocalCamera::run() {
    if (settings_.paused)
        co_return;
    currentTask().setTag(name());
    recorderStarted_ = false;
    const auto tellOfEnd = qScopeGuard([this] {
        decide();
        events_.publish(event::Found{{settings_.id(), name()}, std::exchange(findings_, {})});
        reporter_.tellOfStop();
    });
    co_await taskGroup("camera", [this](TaskGroup& group) {
        const auto recorded = [this] { return settings_.recordsOn() != Recording::Off; };
        group.spawn("recorder", whileNeeded("recording", recorded, [this] { return recording_.run(); }));
        if (hasSubStream())
            group.spawn("main stream",
                        whileNeeded(
                            "main connection", [this, recorded] { return enlarged_ || mainViewers_ > 0 || recorded(); },
                            [this] { return runFeed(mainFeed_, settings_.url); }));
        group.spawn("motion", motion_.run());
        group.spawn("objects", objects_.run());
        group.spawn("snapshots", snapshots_.takeTimed());
        return runFeed(feed_, hasSubStream() ? settings_.subUrl : settings_.url);
    });
}

Async<> LocalCamera::until(std::string_view waitName, std::function<bool()> holds) {
    while (!holds())
        co_await changed_.wait(waitName);
}

Async<> LocalCamera::whileNeeded(const char* name, std::function<bool()> needed, std::function<Async<>()> work) {
    while (true) {
        co_await until("a need for it", needed);
        co_await taskGroup(name, [&](TaskGroup& group) -> Async<> {
            const auto worker = group.spawn(name, work());
            co_await until("the need to pass", std::not_fn(needed));
            worker.cancel({Cause::User, "no longer needed"});
        });
    }
}

Async<> LocalCamera::runFeed(Feed& feed, QString url) {
    // A recorder that came after the first keyframe would lose all up to the second.
    co_await until("the recorder", [this] { return settings_.recordsOn() == Recording::Off || recorderStarted_; });
    co_await feed.run(settings_, std::move(url));
}

void LocalCamera::attachRecorder(const std::shared_ptr<Recorder>& recorder) {
    outlet_->setRecorder(recorder, hasSubStream() ? Recorder::Input::Sub : Recorder::Input::Main);
    mainOutlet_->setRecorder(recorder, Recorder::Input::Main);
    recorderStarted_ = true;
    changed_.notifyAll();
}

/// A main stream that fails along with the sub-stream is the camera's loss, and is told as that.
void LocalCamera::reviewRecording() {
    if (settings_.paused || settings_.recordsOn() == Recording::Off)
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

void LocalCamera::reviewCondition() {
    condition_.review({modeNow(), settings_.paused, feed_.status(), mainFeed_.status(), mainProblem_,
                       recording_.writingProblem(), recording_.writingTrouble()});
}

void LocalCamera::followStatus() {
    if (feed_.status().state != FeedStatus::State::Stopped) // Otherwise what comes next says why.
        reviewCondition();
}

Recording LocalCamera::modeNow() const {
    if (!scheduled_ || settings_.paused)
        return Recording::Off;
    return settings_.recordsOn() == Recording::Objects && !objects_.enabled() ? Recording::Motion
                                                                              : settings_.recordsOn();
}

void LocalCamera::noteFrame() {
    const bool motionBegins = !motion_.moving() && outlet_->lastMotion.load() != motionHeardOf_;
    if (motionBegins || now() - decidedAt_ >= decideEvery)
        decide();
    if (objects_.looking())
        objects_.notice();
}

void LocalCamera::decide() {
    motionHeardOf_ = outlet_->lastMotion;
    const CameraOutlet::Observed observed = outlet_->takeObserved();
    Evidence evidence{observed.arrived, mainOutlet_->takeObserved().arrived, observed.judged,
                      std::exchange(triggers_, {})};
    motion_.note(observed);
    for (const Interval& moved : observed.moved)
        evidence.triggers.push_back({objects_.matters() ? Trigger::Source::Object : Trigger::Source::Motion, moved});
    if (outlet_->steeredUntil.load() > decidedAt_)
        evidence.triggers.push_back({Trigger::Source::Steering, {decidedAt_, now()}});
    if (!observed.arrived.empty())
        newestFrame_ = std::max(newestFrame_, observed.arrived.back().to);

    std::optional<TimePoint> awaitedLabel;
    if (keepsOnlyObjects() && !objects_.matters() && (motion_.moving() || objects_.looking()))
        awaitedLabel = motion_.latest().from;
    else if (keepsOnlyObjects() && !objects_.matters() && !observed.moved.empty())
        awaitedLabel = observed.moved.front().from;
    decidedAt_ = now();
    const RecordingPolicy::Decision decision =
        policy_.decide({modeNow(), postRoll_, hasSubStream()}, evidence, decidedAt_, awaitedLabel);
    recording_.follow(decision.plan);
    findings_.insert(findings_.end(), decision.findings.begin(), decision.findings.end());
}

void LocalCamera::noteStoodStill(Interval during) {
    if (modeNow() != Recording::Off)
        findings_.push_back({Finding::Kind::StoodStill, during});
}

void LocalCamera::report() {
    followSchedule();
    routeSound();
    objects_.notice();
    decide(); // A stalled connection's backlog may bring no live frame.
    if (const auto blind =
            sight_.review(settings_.paused ? std::nullopt : outlet_->blindness(), settings_.mayBeDark, newestFrame_))
        findings_.push_back(*blind);
    if (!findings_.empty())
        events_.publish(event::Found{{settings_.id(), name()}, std::exchange(findings_, {})});
    if (const MotionGrid grid = motion_.moving() ? outlet_->takeGrid() : MotionGrid(); !grid.empty())
        events_.publish(event::MotionSpread{{settings_.id(), name()}, grid});
    reviewRecording();
    reviewCondition();
    reporter_.tellStatistics(motion_.moving());
    reporter_.tellOfNotes(activity());
}

CameraActivity LocalCamera::activity() const {
    return {reporter_.framesPerSecond(),
            reporter_.shedding(),
            recording_.recording(),
            recording_.problem(),
            outlet_->hasSound || mainOutlet_->hasSound,
            outlet_->soundRefused || mainOutlet_->soundRefused,
            sight_.reason(),
            !sight_.inTrouble()};
}

std::vector<QRectF> LocalCamera::motionBoxes() const {
    return motion_.moving() ? outlet_->boxes() : std::vector<QRectF>();
}

} // namespace watchpost
