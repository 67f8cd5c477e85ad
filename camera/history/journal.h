// Keeps each motion event and each outage in the index, for the review window.
#pragma once

#include "camera/storage/archive.h"
#include "camera/storage/records.h"

namespace watchpost {

class Journal final : public QObject {
public:
    Journal(Archive& archive, const EventBus& events);

    /// One that goes on is saved anew each time, so a crash leaves it nearly whole.
    Async<> save();

private:
    using Kind = StoredEvent::Kind;

    struct Open {
        /// Its length is measured on the monotonic clock.
        [[nodiscard]] StoredEvent untilNow() const;
        StoredEvent stored;
        TimePoint since = now();
    };

    void open(const CameraRef& camera, Kind kind, const QString& detail);
    void close(const CameraRef& camera, Kind kind);

    Archive& archive_;
    std::map<std::pair<QString, Kind>, Open> open_;
    std::vector<StoredEvent> closed_;
};

} // namespace watchpost
