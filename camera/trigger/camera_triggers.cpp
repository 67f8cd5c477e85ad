#include "camera/trigger/camera_triggers.h"

namespace watchpost {

CameraTriggers::CameraTriggers(Parts parts)
    : parts_(std::move(parts)),
      motion({parts_.camera.id(), parts_.camera.name}, parts_.feed, parts_.snapshots, parts_.events),
      objects({parts_.camera, parts_.watched, motion, parts_.snapshots, parts_.models, parts_.budgets, parts_.events,
               std::bind_front(&CameraTriggers::noteObject, this)}),
      outside({parts_.camera.id(), parts_.camera.name}, parts_.snapshots, parts_.events),
      own({parts_.camera, outside, parts_.budgets, parts_.events, [this] { decide(); }}) {
    outside.onRaised = [this] { decide(); };
    motion.onChange = [this] { objects.notice(); };
    connect(&parts_.feed, &Feed::frameArrived, this, &CameraTriggers::noteFrame);
}

void CameraTriggers::configure(const StorageSettings& storage) {
    postRoll_ = storage.postRoll;
    parts_.watched.demand.keepsMovingFrames = objects.enabled();
    motion.takesSnapshots = !keepsOnlyObjects();
    outside.tellsOfObjects = !objects.enabled();
    own.configure();
    update();
}

void CameraTriggers::update() {
    updateFromSchedule();
    own.update(parts_.watched.demand.steeredUntil.load() > now());
    objects.notice();
    decide();
}

void CameraTriggers::updateFromSchedule() {
    const bool wasScheduled = scheduled_;
    scheduled_ = parts_.camera.scheduledNow();
    parts_.snapshots.keepsMotion = scheduled_ && parts_.camera.record != Recording::Off;
    if (scheduled_ && !wasScheduled)
        motion.beginAnew();
}

bool CameraTriggers::keepsOnlyObjects() const {
    return parts_.camera.recordsOn() == Recording::Objects && objects.enabled();
}

Recording CameraTriggers::mode() const {
    if (!scheduled_ || parts_.camera.paused)
        return Recording::Off;
    const Recording wanted = parts_.camera.recordsOn();
    return wanted == Recording::Objects && !objects.enabled() ? Recording::Motion : wanted;
}

void CameraTriggers::noteFrame() {
    constexpr Duration decideEvery = 250ms;
    const bool motionBegins = !motion.moving() && parts_.watched.latest.motion.load() != lastMotionAtDecision_;
    if (motionBegins || now() - decidedAt_ >= decideEvery)
        decide();
    if (objects.looking())
        objects.notice();
}

void CameraTriggers::noteObject() {
    triggersSinceDecision_.push_back({Trigger::Source::Object, {motion.latest().from, now()}});
    decide();
}

void CameraTriggers::noteStoodStill(Interval during) {
    if (mode() != Recording::Off)
        findings_.push_back({Finding::Kind::StoodStill, during});
}

std::optional<TimePoint> CameraTriggers::awaitedLabel(const Intervals& moved) const {
    if (!keepsOnlyObjects() || objects.matters())
        return std::nullopt;
    if (motion.moving() || objects.looking())
        return motion.latest().from;
    return moved.empty() ? std::nullopt : std::optional(moved.front().from);
}

/// Our own detector rests while the camera's word is enough. It keeps running to finish its own events, and to give the
/// model its frames.
void CameraTriggers::chooseDetector() {
    const CameraSettings& camera = parts_.camera;
    const bool isAskedFor = camera.triggers.contains("motion") && camera.motion.sensitivity > 0;
    const bool isNeeded = motion.moving() || objects.looking() || (objects.enabled() && own.active());
    parts_.watched.demand.leftToCamera = camera.usesOwnEvents() && own.suffices() && !isAskedFor && !isNeeded;
    parts_.watched.demand.isUnhurried = parts_.watched.demand.leftToCamera && parts_.feed.grabLimit() >= 2s;
    if (parts_.watched.demand.leftToCamera)
        leftToCameraAt_ = now();
}

void CameraTriggers::decide() {
    lastMotionAtDecision_ = parts_.watched.latest.motion;
    const CameraOutlet::Observed observed = parts_.watched.takeObserved();
    Evidence evidence{observed.arrived, parts_.main.takeObserved().arrived, observed.judged,
                      std::exchange(triggersSinceDecision_, {}), observed.unproven};
    motion.note(observed);
    // The camera's silence is evidence only where the camera was left to judge alone.
    const Duration timeToHear = std::max(parts_.budgets[Limit::Pull].limit(), CrossCheck::longestWait + 2s);
    const bool awaitsCamera = parts_.camera.usesOwnEvents() && now() - leftToCameraAt_ < timeToHear;
    const Intervals heard = own.check({observed.alike, observed.changed, observed.moved});
    arrived_.add(observed.arrived);
    arrived_.dropBefore(now() - (2 * timeToHear) - 1min);
    if (awaitsCamera) // A camera that says nothing while it sends no video is lost, and not idle.
        evidence.judged.add(heard.within(arrived_));
    chooseDetector();
    for (const Interval& moved : observed.moved)
        evidence.triggers.push_back({objects.matters() ? Trigger::Source::Object : Trigger::Source::Motion, moved});
    if (objects.isFollowing() && !observed.arrived.empty())
        evidence.triggers.push_back(
            {Trigger::Source::Object, {observed.arrived.front().from, observed.arrived.back().to}});
    std::ranges::copy(outside.takeTriggers(), std::back_inserter(evidence.triggers));
    if (parts_.watched.demand.steeredUntil.load() > decidedAt_)
        evidence.triggers.push_back({Trigger::Source::Steering, {decidedAt_, now()}});
    if (!observed.arrived.empty())
        newestFrame_ = std::max(newestFrame_, observed.arrived.back().to);

    decidedAt_ = now();
    const RecordingPolicy::Decision decision =
        policy_.decide({mode(), postRoll_, !parts_.camera.subUrl.isEmpty(), awaitsCamera ? timeToHear : Duration()},
                       evidence, decidedAt_, awaitedLabel(observed.moved));
    parts_.followPlan(decision.plan);
    eventPlan_ = {decision.plan.eventUntil, decision.plan.decidedTo, decision.plan.onDuty};
    std::ranges::copy(decision.findings, std::back_inserter(findings_));
    vouchFor(evidence.judged);
}

/// Retention cuts footage out as quiet, or as having no object, only on this evidence.
void CameraTriggers::vouchFor(const Intervals& judged) {
    const CameraSettings& camera = parts_.camera;
    const bool isDetecting = camera.motion.sensitivity > 0 || (camera.usesOwnEvents() && own.suffices());
    if (mode() == Recording::Off || !isDetecting)
        return;
    for (const Interval& interval : judged) {
        if (mode() == Recording::Always)
            findings_.push_back({Finding::Kind::JudgedWhileRecording, interval});
        if (objects.enabled() || camera.objects.isEmpty())
            findings_.push_back({Finding::Kind::ModelOnDuty, interval});
    }
}

} // namespace watchpost
