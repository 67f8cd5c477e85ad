// Stores what has happened, for Review and retention. A camera's activities that overlap become one event, each track
// becomes a visit, and what the alerts did is kept beside them.
#pragma once

#include "camera/storage/archive.h"
#include "camera/storage/records.h"
#include "core/semaphore.h"

namespace watchpost {

class Journal final : public QObject {
public:
    Journal(Archive& archive, const EventBus& events);

    /// An event that goes on is saved anew each time, so a crash leaves it nearly whole.
    Async<> save();

private:
    struct Open {
        /// An event's length is measured on the monotonic clock.
        [[nodiscard]] StoredEvent until(TimePoint end) const;

        StoredEvent stored;
        TimePoint since;
        std::optional<TimePoint> emptySince; ///< When the event's last object left.
    };

    void noteBegun(const Activity& activity);
    void noteEnded(const Activity& activity);
    void close(const Open& open, TimePoint end);
    /// Motion that never ends, such as a branch's, is stored in parts, so that each visitor has an entry.
    void split(Open& open, TimePoint time);
    void beginPartForVisitor(const QString& cameraId);
    /// Changes the event that goes on, or else the last event, since a busy model may answer after an event's end.
    void amend(const QString& cameraId, const std::function<void(StoredEvent&)>& change);
    Async<> saveEvents();
    Async<> saveVisits();
    Async<> saveOutcomes();

    Archive& archive_;
    const Activities& activities_;
    std::map<QString, Open> open_; ///< The key is the camera's id.
    std::vector<StoredEvent> closed_;
    std::map<QString, StoredEvent> latest_; ///< The last finished event of each camera.

    /// The key is the camera's id, the start and the track.
    std::map<std::tuple<QString, WallTime, qint64>, Visit> unsavedVisits_;
    std::vector<StoredOutcome> unsavedOutcomes_;
    Semaphore saving_{"an earlier save", 1};
};

} // namespace watchpost
