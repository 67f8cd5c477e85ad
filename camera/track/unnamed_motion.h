// Finds motion that travels like a visitor, and that the model has not been able to name. It knows no clock.
#pragma once

#include "camera/motion/blob_tracker.h"

#include <map>

namespace watchpost {

class UnnamedMotion {
public:
    /// Notes the blobs that have been seen by this time.
    void noteBlobs(const std::vector<Blob>& blobs, TimePoint time);
    /// Notes where the model has recognised something that moves by itself, whether or not that counts as an object.
    void noteNamed(const std::vector<QRectF>& named, const std::vector<Blob>& blobs, TimePoint time);

    /// When the earliest of the unnamed blobs that are in view, or have just left, was first seen.
    [[nodiscard]] std::optional<TimePoint> since(TimePoint time) const;
    /// The blobs that the model should look at.
    [[nodiscard]] std::vector<QRectF> awaitingName(TimePoint time) const;
    /// Whether a blob has come that the model still has time to name.
    [[nodiscard]] bool isUndecided(TimePoint time) const;

private:
    struct Entry {
        Blob blob;
        TimePoint noticedAt;
        TimePoint seenAt;
        bool isNamed = false;
    };

    [[nodiscard]] bool liesOnNamed(const QRectF& box) const;

    std::map<qint64, Entry> entries_;                ///< The key is the blob's id.
    std::deque<std::pair<TimePoint, QRectF>> named_; ///< What the model has recognised in the last moments.
};

} // namespace watchpost
