// Runs one camera's tracker, from a motion event until its last track has ended, and tells of what it finds. Use it
// from the runtime's thread.
#pragma once

#include "camera/detect/model_pool.h"
#include "camera/feed/camera_outlet.h"
#include "camera/model/events.h"
#include "camera/trigger/visit_events.h"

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

    /// The frames that raised an event came a moment before the event.
    static constexpr Duration leadOfEvent = 1s;

    explicit ObjectEvents(Parts parts) : parts_(std::move(parts)) {}

    /// Runs until cancelled.
    Async<> run();
    /// Call for each frame, and when an event begins or ends.
    void notice();

    [[nodiscard]] bool enabled() const { return parts_.models.hasModel() && !parts_.camera.objects.isEmpty(); }
    /// Whether the event has an object, or may have one that the model could not name or look at.
    [[nodiscard]] bool matters() const { return unidentified_ || doubt_ || tracker_.hasLabels(); }
    [[nodiscard]] bool looking() const { return isLooking_; }
    /// Whether someone is in view, moving or not. A parked vehicle counts only as it begins to loiter.
    [[nodiscard]] bool isFollowing() const { return tracker_.hasTracks() || visits_.hasJustSeenLoitering(); }
    [[nodiscard]] std::vector<Detection> objects() const { return tracker_.objects(now()); }

private:
    Async<> followEachEvent();
    Async<> follow();
    void noticeNewEvent();
    Async<bool> awaitFrame();
    [[nodiscard]] std::optional<MovingFrame> nextFrame() const;
    [[nodiscard]] bool wantsStillFrames() const;
    [[nodiscard]] ModelPool::Priority priority() const;
    Async<> lookOrFallBack();
    Async<> look(Timeout& identify);
    Async<> reviewDoubt();
    void tell(const Tracker::Changes& changes);
    Async<> fallBack(QString reason, std::uint64_t cancellation);
    [[nodiscard]] bool goesOn() const;
    Async<> saveBest();
    [[nodiscard]] CameraRef camera() const { return {parts_.camera.id(), parts_.camera.name}; }

    Parts parts_;
    Condition changed_;
    Tracker tracker_;
    VisitEvents visits_{parts_.camera, parts_.events};
    double nearestMiss_ = 0;
    bool isLooking_ = false;
    qint64 event_ = 0;
    int looksAtEvent_ = 0;
    TimePoint oldestFrame_;                         ///< No frame from before this time is looked at.
    TimePoint retryAt_;                             ///< After a failure, the model is not asked again until this time.
    std::map<QString, Activities::Ongoing> inView_; ///< The activities of the objects in view, by label.
    Activities::Ongoing unidentified_; ///< This activity goes on once the event has fallen back to plain motion.
    Activities::Ongoing doubt_;        ///< This activity goes on while something unnamed moves like a visitor.
    MovingFrame best_;
    std::vector<Detection> objectsInBest_;
    MovingFrame lastLook_;
    bool picturesPassage_ = false;
    TimePoint portrayedAt_;
    TimePoint passagePicturedAt_;
    double bestScore_ = 0;
    double savedScore_ = 0;
};

} // namespace watchpost
