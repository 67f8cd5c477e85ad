// Looks for objects during one camera's motion events, and tells of them. Use it from the runtime's thread.
#pragma once

#include "camera/base/events.h"
#include "camera/detect/model_pool.h"
#include "camera/feed/camera_outlet.h"
#include "camera/track/object_rules.h"

namespace watchpost {

class MotionEvents;
class Snapshots;

class ObjectEvents {
public:
    struct Parts {
        const CameraSettings& camera;
        CameraOutlet& outlet;
        const MotionEvents& motion;
        Snapshots& snapshots;
        ModelPool& models;
        Budgets& budgets;
        EventBus& events;
        /// Called when `matters` has turned true.
        std::function<void()> onMatters;
    };

    explicit ObjectEvents(Parts parts) : parts_(std::move(parts)) {}

    /// Runs until cancelled.
    Async<> run();
    /// Call for each frame, and when an event begins or ends.
    void notice();

    [[nodiscard]] bool enabled() const { return parts_.models.hasModel() && !parts_.camera.objects.isEmpty(); }
    /// Whether the event has an object, or has fallen back to plain motion.
    [[nodiscard]] bool matters() const { return fellBack_ || !tracker_.labels().isEmpty(); }
    [[nodiscard]] bool looking() const { return since_.has_value(); }
    [[nodiscard]] const std::vector<Detection>& objects() const { return tracker_.objects(); }

private:
    Async<> followEvent();
    Async<> pause(Duration span);
    Async<bool> awaitFrame(TimePoint oldest, bool patiently);
    Async<> look(TimePoint oldest, ModelPool::Priority priority, Timeout& identify);
    Async<> fallBack(QString reason, std::uint64_t cancellation);
    [[nodiscard]] bool goesOn() const;
    Async<> saveBest();
    [[nodiscard]] CameraRef camera() const { return {parts_.camera.id(), parts_.camera.name}; }

    Parts parts_;
    Condition changed_;
    ObjectTracker tracker_;
    std::optional<TimePoint> since_;
    qint64 event_ = 0;
    bool fellBack_ = false;
    MovingFrame best_;
    double bestScore_ = 0;
    double savedScore_ = 0;
};

} // namespace watchpost
