#include "camera/camera_outlet.h"

#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/recording/recorder.h"

namespace watchpost {
namespace {

constexpr Duration slowFrameGap = 700ms;

} // namespace

/// One for each connection, so a reconnect starts from a fresh background and raises no event.
class CameraOutlet::MotionWatcher final : public FrameWatcher {
public:
    explicit MotionWatcher(CameraOutlet& outlet) : outlet_(outlet) {}

private:
    bool wants(const Packet& /*packet*/) override { return true; }

    void look(const AVFrame& frame, TimePoint arrival) override {
        std::unique_lock lock(outlet_.mutex_);
        detector_.configure(outlet_.motionSettings_);
        const bool off = outlet_.motionSettings_.sensitivity == 0;
        lock.unlock();

        Motion motion;
        if (!off) {
            motion =
                detector_.analyse(reducer_.reduce(frame), arrival - std::exchange(previous_, arrival) > slowFrameGap);
            ++outlet_.analysed;
        }
        if (motion.confirmed)
            outlet_.lastMotion = arrival;
        lock.lock();
        outlet_.boxes_ = std::move(motion.boxes);
    }

    CameraOutlet& outlet_;
    LumaReducer reducer_;
    MotionDetector detector_;
    TimePoint previous_;
};

std::unique_ptr<FrameWatcher> CameraOutlet::makeWatcher() {
    return role_ == Role::Watched ? std::make_unique<MotionWatcher>(*this) : nullptr;
}

void CameraOutlet::takePacket(const Packet& packet) {
    const std::scoped_lock lock(mutex_);
    if (recorder_)
        recorder_->take(packet);
}

void CameraOutlet::setRecorder(std::shared_ptr<Recorder> recorder) {
    const std::scoped_lock lock(mutex_);
    recorder_ = std::move(recorder);
}

void CameraOutlet::setMotionSettings(const MotionSettings& settings) {
    const std::scoped_lock lock(mutex_);
    motionSettings_ = settings;
}

std::vector<QRectF> CameraOutlet::boxes() const {
    const std::scoped_lock lock(mutex_);
    return boxes_;
}

} // namespace watchpost
