// Keeps each motion event in the index, for the review window.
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
    struct Open {
        /// An event's length is measured on the monotonic clock.
        [[nodiscard]] StoredMotion until(TimePoint end) const;

        StoredMotion stored;
        TimePoint since;
    };

    void addLabel(const QString& cameraId, const QString& label);

    Archive& archive_;
    std::map<QString, Open> open_; ///< By camera id.
    std::vector<StoredMotion> closed_;
    std::map<QString, StoredMotion> latest_; ///< The last of each camera that has ended.
};

} // namespace watchpost
