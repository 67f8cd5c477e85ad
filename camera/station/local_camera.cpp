#include "camera/station/local_camera.h"

#include "camera/feed/camera_outlet.h"
#include "camera/feed/live_parts.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

/// Two streams that fail within this time have failed together.
constexpr Duration sameMoment = 200ms;

} // namespace

LocalCamera::LocalCamera(const CameraSettings& camera, const Settings& station, const Services& services)
    : settings_(camera), events_(services.events), budgets_(services.budgets), restart_(services.restart),
      trail_(services.trail),
      outlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Watched, services.decodeSlots)),
      mainOutlet_(std::make_shared<CameraOutlet>(CameraOutlet::Role::Main, services.decodeSlots)),
      feed_(outlet_, logins_), mainFeed_(mainOutlet_, logins_),
      reporter_({camera.id(), camera.name}, feed_, *outlet_, *mainOutlet_, services.events),
      condition_({camera.id(), camera.name}, services.events), sight_({camera.id(), camera.name}, services.events),
      usualSight_(camera.id(), *outlet_, services.archive), snapshots_(feed_, services.archive),
      recording_(services.archive, services.events, std::bind_front(&LocalCamera::attachRecorder, this)),
      triggers_({settings_, feed_, *outlet_, *mainOutlet_, snapshots_, services.models, services.budgets,
                 services.events, std::bind_front(&RecordingWorker::follow, &recording_)}),
      steering_(std::make_shared<Steering>([outlet = outlet_](TimePoint until) { outlet->demand.steeredUntil = until; },
                                           services.budgets, services.events)) {
    EventBus& events = services.events;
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
    connect(&feed_, &Feed::statusChanged, this, &LocalCamera::updateFromStatus);
    connect(this, &Camera::shown, &reporter_, &CameraReporter::noteShown);
    configure(camera, station);
}

bool LocalCamera::configure(const CameraSettings& camera, const Settings& station) {
    const bool restart = needsNewConnection(settings_, camera);
    if (camera.url != settings_.url || camera.access != settings_.access)
        *logins_ = {};
    hasNewMask_ |= camera.privacy != settings_.privacy;
    settings_ = camera;
    steering_->configure(camera);
    feed_.configure(camera, station.limits);
    mainFeed_.configure(camera, station.limits);
    snapshots_.configure(camera, station.limits);
    recording_.configure(camera, station);
    outlet_->configure(camera);
    mainOutlet_->configure(camera);
    triggers_.configure(station.storage);
    goesOffSite_ = station.hasLiveUplink() && camera.isRecorded();
    preRoll_ = station.storage.preRoll;
    reviewCondition();
    changed_.notifyAll();
    return restart;
}

void LocalCamera::setEnlarged(bool enlarged) {
    enlarged_ = enlarged;
    changed_.notifyAll();
}

CommandResult LocalCamera::reconnect() {
    if (settings_.paused)
        return {CommandResult::Kind::NotNow, "the camera is paused"};
    trail_.noteOrExtend({Action::Control, "reconnected", settings_.id()});
    restart_(settings_.id());
    return {};
}

CommandResult LocalCamera::acceptView() {
    const std::optional<Blindness> blindness = outlet_->blindness();
    if (!sight_.inTrouble())
        return {CommandResult::Kind::NotNow, "the camera is not reported as blind"};
    if (!blindness || !blindness->isTrouble())
        return {CommandResult::Kind::NotNow,
                "the camera itself reports this, so change it in the camera's own settings"};
    trail_.noteOrExtend({Action::Configure, "said that it is normal that " + blindness->reason(), settings_.id()});
    outlet_->changeSight(&Sight::acceptAsUsual);
    return {};
}

CommandResult LocalCamera::forgetViews() {
    trail_.noteOrExtend({Action::Configure, "had the usual views forgotten", settings_.id()});
    outlet_->changeSight(&Sight::forgetUsual);
    return {};
}

Async<> LocalCamera::move(PtzVelocity velocity) {
    trail_.noteOrExtend({Action::Control, "steered", settings_.id()});
    return steering_->move(velocity);
}

Async<> LocalCamera::goToPreset(QString token) {
    trail_.noteOrExtend({Action::Control, "steered", settings_.id()});
    return steering_->goToPreset(std::move(token));
}

void LocalCamera::raiseEvent(const QString& text, double seconds) {
    constexpr qsizetype longestText = 200;
    const auto require = [](bool holds, const QString& why) {
        if (!holds)
            throw BadRequest(why);
    };
    require(!text.trimmed().isEmpty() && text.size() <= longestText, "an event's text has from 1 to 200 characters");
    require(seconds > 0 && seconds <= toSeconds(1h), "an event lasts more than 0 seconds, and at most 3600");
    require(!settings_.paused, name() + " is paused");
    require(settings_.recordsOn() != Recording::Off, name() + " is set not to record");
    require(settings_.scheduledNow(), name() + " is outside its schedule");
    const bool taken = triggers_.outside.raise({.source = Activity::Source::Command, .text = text.simplified()},
                                               Milliseconds(std::llround(seconds * 1000)));
    require(taken, name() + " has too many events going on");
    trail_.noteOrExtend({Action::Control, "raised the event \"" + text.simplified() + '"', settings_.id()});
}

std::shared_ptr<void> LocalCamera::addViewer(StreamKind stream, const ThreadChannel<Packet>::Sender& packets) {
    const bool ofMain = stream == StreamKind::Main && hasSubStream();
    (ofMain ? mainOutlet_ : outlet_)->addViewer(packets);
    const auto count = [this, ofMain](int change) {
        mainViewers_ += ofMain ? change : 0;
        changed_.notifyAll();
    };
    count(1);
    return {nullptr, [count](void*) { count(-1); }};
}

void LocalCamera::setListener(std::shared_ptr<SoundQueue> listener) {
    listener_ = std::move(listener);
    routeSound();
}

/// Many cameras have sound only on their main stream.
void LocalCamera::routeSound() {
    outlet_->setListener(listener_);
    mainOutlet_->setListener(outlet_->latest.hasSound ? nullptr : listener_);
}

Async<> LocalCamera::run() {
    if (std::exchange(hasNewMask_, false)) { // The decoders of the last run may have left a picture since the change.
        outlet_->forgetPictures();
        mainOutlet_->forgetPictures();
    }
    if (settings_.paused)
        co_return;
    currentTask().setTag(name());
    recorderStarted_ = false;
    triggers_.noteStart();
    const auto tellOfEnd = qScopeGuard([this] {
        triggers_.update();
        events_.publish(event::Found{{settings_.id(), name()}, triggers_.takeFindings()});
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
        group.spawn("off site",
                    whileNeeded("live parts", [this] { return goesOffSite_; }, [this] { return offerLiveParts(); }));
        group.spawn("motion", triggers_.motion.run());
        group.spawn("objects", triggers_.objects.run());
        group.spawn("triggers", triggers_.outside.run());
        group.spawn("own events", whileNeeded(
                                      "camera events", [this] { return settings_.usesOwnEvents(); },
                                      [this] { return triggers_.own.run(); }));
        if (settings_.origin != Origin::Demo)
            group.spawn("usual views", usualSight_.run());
        group.spawn("snapshots", snapshots_.run());
        return runFeed(feed_, hasSubStream() ? settings_.subUrl : settings_.url);
    });
}

Async<> LocalCamera::until(std::string_view waitName, std::function<bool()> holds) {
    while (!holds())
        co_await changed_.wait(waitName);
}

Async<> LocalCamera::whileNeeded(const char* name, std::function<bool()> needed, std::function<Async<>()> work) {
    while (true) {
        co_await until("a reason to run", needed);
        co_await taskGroup(name, [&](TaskGroup& group) -> Async<> {
            const auto worker = group.spawn(name, work());
            co_await until("a change of settings or view", std::not_fn(needed));
            worker.cancel({Cause::User, "no longer needed"});
        });
    }
}

Async<> LocalCamera::runFeed(Feed& feed, QString url) {
    // A recorder that came after the first keyframe would lose all video up to the second keyframe.
    co_await until("the recorder", [this] { return settings_.recordsOn() == Recording::Off || recorderStarted_; });
    co_await feed.run(settings_, std::move(url));
}

Async<> LocalCamera::offerLiveParts() {
    return LiveParts::run({{settings_.id(), name()},
                           *outlet_,
                           hasSubStream() ? mainOutlet_.get() : nullptr,
                           triggers_.eventPlan(),
                           preRoll_,
                           budgets_[Limit::Offsite],
                           events_});
}

void LocalCamera::attachRecorder(const std::shared_ptr<Recorder>& recorder) {
    outlet_->setRecorder(recorder, hasSubStream() ? Recorder::Input::Sub : Recorder::Input::Main);
    mainOutlet_->setRecorder(recorder, Recorder::Input::Main);
    recorderStarted_ = true;
    changed_.notifyAll();
}

/// A main stream that fails along with the sub-stream is the camera's loss, and is reported as such.
void LocalCamera::reviewRecording() {
    if (settings_.paused || settings_.recordsOn() == Recording::Off) {
        mainProblem_.clear();
        return;
    }
    const FeedStatus& main = mainFeed_.status();
    const bool subIsWell = feed_.live() && outlet_->latest.packet.load() > main.lostAt + sameMoment;
    const bool failedSince = main.lostAt > feed_.status().liveSince || main.nextTry > now() + 1s;
    if (!hasSubStream() || mainFeed_.live())
        mainProblem_.clear();
    else if (!main.reason.isEmpty() && subIsWell && failedSince)
        mainProblem_ = main.reason;
    recording_.review(mainProblem_);
}

void LocalCamera::reviewCondition() {
    condition_.review({triggers_.mode(), settings_.paused, feed_.status(), mainFeed_.status(), mainProblem_,
                       recording_.writingProblem(), recording_.writingTrouble()});
}

void LocalCamera::tellOfProblem() {
    const FeedStatus& status = feed_.status();
    QString problem = status.reason;
    if (status.live() && !feed_.isFresh())
        problem = "no fresh picture is coming";
    else if (status.live() && sight_.inTrouble())
        problem = sight_.reason();
    else if (status.live() && !recording_.problem().isEmpty())
        problem = "it is not recorded as it should be: " + recording_.problem();
    else if (status.live() && !triggers_.own.problem().isEmpty())
        problem = "its own events are not coming, so our detector stands in: " + triggers_.own.problem();
    const bool waits = status.state == FeedStatus::State::Lost;
    const Lane::Problem told{problem, waits ? std::optional(status.nextTry) : std::nullopt};
    if (told != toldProblem_) {
        toldProblem_ = told;
        events_.publish(event::ProblemChanged{WorkerKind::Camera, settings_.id(), told.text, told.nextTry});
    }
}

void LocalCamera::reviewStability() {
    const FeedStatus& status = feed_.status();
    if (settings_.paused)
        stability_ = {};
    else if (status.live())
        stability_.noteLive(now());
    else if (!status.reason.isEmpty())
        stability_.noteLost(status.lastFrame, now());
    stability_.notePassed(now());

    const std::optional<Stability::Unstable>& unstable = stability_.unstable();
    if (toldUnstable_ == unstable.has_value())
        return;
    toldUnstable_ = unstable.has_value();
    if (unstable)
        events_.publish(event::CameraUnstable{{settings_.id(), name()}, unstable->reason, now() - unstable->since});
    else
        events_.publish(event::CameraSteady{{settings_.id(), name()}});
}

void LocalCamera::updateFromStatus() {
    if (feed_.live() && feed_.status().lostAt != TimePoint())
        triggers_.own.noteReconnected();
    reviewStability();
    tellOfProblem();
    if (feed_.status().state != FeedStatus::State::Stopped) // After a stop, the next state gives the reason.
        reviewCondition();
}

void LocalCamera::report() {
    routeSound();
    triggers_.update();
    std::vector<Finding> findings = triggers_.takeFindings();
    std::optional<Blindness> blindness = settings_.paused ? std::nullopt : outlet_->blindness();
    if (const std::optional<Blindness> reported = triggers_.own.blindness();
        reported && (!blindness || !blindness->isTrouble()))
        blindness = reported;
    if (const auto blind = sight_.review(blindness, settings_.mayBeDark, triggers_.newestFrame()))
        findings.push_back(*blind);
    for (CameraOutlet* outlet : {outlet_.get(), mainOutlet_.get()}) {
        for (const Interval& during : outlet->takeLeftOutByMask())
            findings.push_back({Finding::Kind::MaskingBehind, during});
    }
    if (!findings.empty())
        events_.publish(event::Found{{settings_.id(), name()}, findings});
    if (const MotionGrid grid = moving() ? outlet_->takeGrid() : MotionGrid(); !grid.empty())
        events_.publish(event::MotionSpread{{settings_.id(), name()}, grid});
    usualSight_.review();
    reviewRecording();
    reviewCondition();
    tellOfProblem();
    reviewStability();
    reporter_.tellStatistics(moving());
    reporter_.tellOfNotes(activity());
}

CameraActivity LocalCamera::activity() const {
    return {reporter_.framesPerSecond(),
            reporter_.shedding(),
            recording_.recording(),
            recording_.problem(),
            outlet_->latest.hasSound || mainOutlet_->latest.hasSound,
            outlet_->latest.soundRefused || mainOutlet_->latest.soundRefused,
            sight_.reason(),
            !sight_.inTrouble(),
            settings_.recordsOn() != Recording::Off && !settings_.scheduledNow(),
            triggers_.own.lacksMotors(),
            triggers_.own.problem(),
            reporter_.losesPackets(),
            triggers_.own.unknownTopics(),
            sight_.mayBeFrozen()};
}

std::vector<QRectF> LocalCamera::motionBoxes() const { return moving() ? outlet_->boxes() : std::vector<QRectF>(); }

} // namespace watchpost
