#include "camera/station/camera_outlet.h"

#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/motion/skimming.h"
#include "camera/motion/stillness.h"

namespace watchpost {
namespace {

constexpr Duration slowFrameGap = 700ms;
constexpr Duration decodeAfterMotion = 1s;

/// The frames between two keyframes may not have been seen, so each box is taken to have come from the nearest before.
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

/// One for each connection, so a reconnect starts from a fresh background and raises no event.
class CameraOutlet::MotionWatcher final : public FrameWatcher {
public:
    explicit MotionWatcher(CameraOutlet& outlet) : outlet_(outlet) {}

private:
    bool wants(const Packet& packet) override {
        slow_ = packet.captured() - std::exchange(previous_, packet.captured()) > slowFrameGap;
        const bool still = stillness_.holdsFor(packet, size_, slow_);
        const bool seen = outlet_.onShow() || outlet_.framesAskedFor > 0;
        if (skimming_.skips(packet, !seen && !still && !slow_)) {
            outlet_.lastMotion = packet.arrival;
            outlet_.boxesAreOld_ = true;
            return false;
        }
        const bool settled = !size_.isEmpty() && packet.arrival - outlet_.lastMotion.load() > decodeAfterMotion;
        return !settled || (!still && (packet.keyframe() || !outlet_.motionOff()));
    }

    void look(const AVFrame& frame, TimePoint arrival) override {
        std::unique_lock lock(outlet_.mutex_);
        detector_.configure(outlet_.motionSettings_);
        lock.unlock();
        size_ = sizeOf(frame);

        Motion motion;
        if (arrival < outlet_.steeredUntil.load()) {
            detector_ = MotionDetector(); // The scene will be another.
        } else if (!outlet_.motionOff()) {
            motion = detector_.analyse(reducer_.reduce(frame), slow_);
            ++outlet_.analysed;
        }
        skimming_.note(motion.confirmed, arrival);
        if (motion.confirmed)
            outlet_.lastMotion = std::max(outlet_.lastMotion.load(), arrival);
        const FramePtr exact = outlet_.screen.frame();
        lock.lock();
        if (outlet_.keepsMovingFrames && exact.get() == &frame && !motion.boxes.empty())
            outlet_.movingFrames_ = {MovingFrame{exact, outlet_.screen.frameCaptured(), motion.boxes},
                                     outlet_.movingFrames_[0]};
        if (motion.confirmed)
            outlet_.grid_.add(pathsBetween(outlet_.boxes_, motion.boxes));
        outlet_.boxes_ = std::move(motion.boxes);
        outlet_.boxesAreOld_ = false;
    }

    CameraOutlet& outlet_;
    LumaReducer reducer_;
    MotionDetector detector_;
    Stillness stillness_;
    Skimming skimming_;
    QSize size_;
    TimePoint previous_;
    bool slow_ = false;
};

std::unique_ptr<FrameWatcher> CameraOutlet::makeWatcher() {
    return role_ == Role::Watched ? std::make_unique<MotionWatcher>(*this) : nullptr;
}

void CameraOutlet::takePacket(const Packet& packet) {
    lastPacket = packet.arrival;
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->take(packet, input_);
    viewers_.take(packet);
    frozen_.take(packet);
    if (packet.track->video) {
        longestPause_ = std::max(longestPause_, packet.captured() - lastCaptured_.value_or(packet.captured()));
        longestDelay_ = std::max(longestDelay_, packet.delay);
        lastCaptured_ = packet.captured();
    }
}

bool CameraOutlet::caughtUp(Duration silence, Duration longestPause) {
    const std::scoped_lock lock(mutex_);
    const bool unbroken = std::exchange(longestPause_, {}) < longestPause;
    return std::exchange(longestDelay_, {}) > silence - longestPause && unbroken;
}

void CameraOutlet::connectionEnded() {
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->cut(input_);
    viewers_.forget();
}

void CameraOutlet::connectionReplaced() {
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->splice(input_);
    viewers_.forget();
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

void CameraOutlet::setMotionSettings(const MotionSettings& settings) {
    const std::scoped_lock lock(mutex_);
    motionSettings_ = settings;
}

bool CameraOutlet::motionOff() const {
    const std::scoped_lock lock(mutex_);
    return motionSettings_.sensitivity == 0;
}

std::vector<QRectF> CameraOutlet::boxes() const {
    const std::scoped_lock lock(mutex_);
    return boxesAreOld_ ? std::vector<QRectF>() : boxes_;
}

std::optional<MovingFrame> CameraOutlet::takeMovingFrame(TimePoint oldest) {
    const std::scoped_lock lock(mutex_);
    for (MovingFrame& one : movingFrames_) {
        if (one.frame && one.captured >= oldest)
            return std::exchange(one, {});
    }
    return std::nullopt;
}

bool CameraOutlet::hasMovingFrame(TimePoint oldest) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(movingFrames_,
                               [oldest](const MovingFrame& one) { return one.frame && one.captured >= oldest; });
}

Duration CameraOutlet::unchangedFor() const {
    const std::scoped_lock lock(mutex_);
    return frozen_.unchangedFor();
}

MotionGrid CameraOutlet::takeGrid() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(grid_, {});
}

} // namespace watchpost
