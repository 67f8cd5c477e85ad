#include "camera/feed/camera_outlet.h"

#include "camera/feed/motion_watcher.h"

namespace watchpost {
namespace {

/// The frames between two keyframes may not have been seen, so each box is taken to have come from the nearest earlier
/// box.
MotionGrid pathsBetween(const std::vector<QRectF>& before, const std::vector<QRectF>& after) {
    MotionGrid grid;
    for (const QRectF& box : after) {
        const auto origin = std::ranges::min_element(
            before, {}, [&](const QRectF& one) { return (one.center() - box.center()).manhattanLength(); });
        grid.add(MotionGrid::of(origin != before.end() ? box | *origin : box));
    }
    return grid;
}

} // namespace

std::unique_ptr<FrameWatcher> CameraOutlet::makeWatcher() {
    return role_ == Role::Watched ? std::make_unique<MotionWatcher>(*this) : nullptr;
}

void CameraOutlet::takePacket(const Packet& packet) {
    latest.packet = packet.arrival;
    counts.damaged += packet.damaged ? 1 : 0;
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->take(packet, input_);
    viewers_.take(packet);
    keyframeCame_ |= packet.keyframe();
    if (packet.track->video && keyframeCame_)
        observed_.arrived.add(arrivals_.advanceTo(packet.captured(), packet.holeFrom));
}

void CameraOutlet::connectionEnded() {
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->cut(input_);
    viewers_.forget();
    arrivals_.breakOff();
    keyframeCame_ = false;
}

void CameraOutlet::connectionReplaced() {
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->splice(input_);
    viewers_.forget();
    backlog_ = arrivals_;
    arrivals_.breakOff();
    keyframeCame_ = false;
}

void CameraOutlet::takeBacklog(const Packet& packet) {
    const std::scoped_lock lock(mutex_);
    if (recorder_ && input_ == Recorder::Input::Main)
        recorder_->take(packet, Recorder::Input::Backlog);
    if (packet.track->video)
        observed_.arrived.add(backlog_.advanceTo(packet.captured(), packet.holeFrom));
}

void CameraOutlet::backlogEnded() {
    const std::scoped_lock lock(mutex_);
    if (recorder_ && input_ == Recorder::Input::Main)
        recorder_->cut(Recorder::Input::Backlog);
}

void CameraOutlet::noteLeftOutByMask(Interval during) {
    const std::scoped_lock lock(mutex_);
    leftOutByMask_.add(during);
}

Intervals CameraOutlet::takeLeftOutByMask() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(leftOutByMask_, {});
}

void CameraOutlet::forgetPictures() {
    screen.clear();
    const std::scoped_lock lock(mutex_);
    viewers_.forget();
    movingFrames_ = {};
    observed_.lateFrame.reset();
}

void CameraOutlet::setRecorder(std::shared_ptr<Recorder> recorder, Recorder::Input input) {
    const std::scoped_lock lock(mutex_);
    recorder_ = std::move(recorder);
    input_ = input;
}

void CameraOutlet::addViewer(const ThreadChannel<Packet>::Sender& viewer) {
    const std::scoped_lock lock(mutex_);
    viewers_.add(viewer);
}

void CameraOutlet::configure(const CameraSettings& camera) {
    if (privacy_ != camera.privacy) {
        ++demand.changesOfMask;
        forgetPictures();
        changeSight([privacy = camera.privacy](Sight& sight) { sight.leaveOut(privacy); });
    }
    privacy_ = camera.privacy;
    const std::scoped_lock lock(mutex_);
    motionSettings_ = camera.motion;
    if (camera.usesOwnEvents() && camera.motion.sensitivity == 0) // Our detector must be able to take over.
        motionSettings_.sensitivity = MotionSettings().sensitivity;
}

MotionSettings CameraOutlet::motionSettings() const {
    const std::scoped_lock lock(mutex_);
    return motionSettings_;
}

void CameraOutlet::noteLook(const FramePtr& frame, const Packet& packet, Motion motion) {
    if (motion.confirmed)
        latest.motion = std::max(latest.motion.load(), packet.arrival);
    const std::scoped_lock lock(mutex_);
    if (demand.keepsMovingFrames)
        movingFrames_.note(frame, packet.captured(), motion);
    if (motion.confirmed && packet.late() && !observed_.lateFrame)
        observed_.lateFrame = {frame, packet.captured()};
    if (motion.confirmed)
        grid_.add(pathsBetween(boxes_, motion.boxes));
    boxes_ = std::move(motion.boxes);
    boxesAreOld_ = false;
}

void CameraOutlet::noteSkimmed(TimePoint arrival) {
    latest.motion = arrival;
    const std::scoped_lock lock(mutex_);
    boxesAreOld_ = true;
}

void CameraOutlet::noteCompared(Interval between, bool differ) {
    const std::scoped_lock lock(mutex_);
    (differ ? observed_.changed : observed_.alike).add(between);
}

void CameraOutlet::noteJudged(Interval judged, Interval moved) {
    const std::scoped_lock lock(mutex_);
    observed_.judged.add(judged);
    observed_.moved.add(moved);
}

void CameraOutlet::noteUnproven(Interval movement) {
    const std::scoped_lock lock(mutex_);
    observed_.unproven.add(movement);
}

CameraOutlet::Observed CameraOutlet::takeObserved() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(observed_, {});
}

void CameraOutlet::withSight(const std::function<void(Sight&)>& use) {
    const std::scoped_lock sightLock(sightMutex_);
    const int revision = sight_.revision();
    std::unique_lock lock(mutex_);
    const auto changes = std::exchange(sightChanges_, {});
    lock.unlock();
    for (const auto& change : changes)
        change(sight_);
    use(sight_);
    lock.lock();
    blindness_ = sight_.blindness();
    sightNeedsFrames_ = sight_.isUndecided() || !sightChanges_.empty();
    if (sight_.revision() != revision)
        untakenUsualSight_ = sight_.usual();
}

void CameraOutlet::changeSight(std::function<void(Sight&)> change) {
    constexpr std::size_t mostWaiting = 8;
    const std::scoped_lock lock(mutex_);
    if (sightChanges_.size() == mostWaiting)
        sightChanges_.erase(sightChanges_.begin());
    sightChanges_.push_back(std::move(change));
    sightNeedsFrames_ = true;
}

std::optional<UsualSight> CameraOutlet::takeUsualSight() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(untakenUsualSight_, std::nullopt);
}

std::optional<Blindness> CameraOutlet::blindness() const {
    const std::scoped_lock lock(mutex_);
    return blindness_;
}

bool CameraOutlet::motionOff() const {
    const std::scoped_lock lock(mutex_);
    return motionSettings_.sensitivity == 0;
}

std::vector<QRectF> CameraOutlet::boxes() const {
    const std::scoped_lock lock(mutex_);
    return boxesAreOld_ ? std::vector<QRectF>() : boxes_;
}

std::optional<MovingFrame> CameraOutlet::findFrame(TimePoint from, MovingFrames::Choice choice, bool mayBeStill) const {
    const std::scoped_lock lock(mutex_);
    return movingFrames_.find(from, choice, mayBeStill);
}

std::vector<Blob> CameraOutlet::takeBlobs() {
    const std::scoped_lock lock(mutex_);
    return movingFrames_.takeBlobs();
}

MotionGrid CameraOutlet::takeGrid() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(grid_, {});
}

} // namespace watchpost
