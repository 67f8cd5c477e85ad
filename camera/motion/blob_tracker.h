// Follows patches of motion from frame to frame, to find those that are shaped like a visitor and travel like one.
// Rain is too thin or too quick, a tree goes nowhere, and light hides nothing. It knows no thread or clock.
#pragma once

#include "core/clock.h"

#include <QRectF>
#include <QSize>

#include <deque>
#include <functional>
#include <vector>

namespace watchpost {

/// A patch of motion that has travelled like a visitor.
struct Blob {
    qint64 id = 0;
    QRectF box;      ///< The box is in fractions of the picture.
    TimePoint since; ///< When the blob was first seen.
};

class BlobTracker {
public:
    /// Whether the place in the box no longer shows what the background has there.
    using HidesBackground = std::function<bool(const QRectF&)>;

    /// Takes one frame's boxes of motion, and returns the blobs among them.
    std::vector<Blob> follow(const std::vector<QRectF>& motion, QSize picture, TimePoint time,
                             const HidesBackground& hides);

private:
    /// A step's box has one scale for both axes.
    struct Step {
        QRectF box;
        TimePoint time;
        bool hidesBackground = false;
    };
    struct Trail {
        qint64 id = 0;
        TimePoint since;
        std::deque<Step> steps; ///< The steps of the last few seconds, at most five for each second.
        Step newest;
        int framesMissed = 0;
        bool hasTravelled = false;

        [[nodiscard]] double costOf(const QRectF& box, TimePoint time) const;
        void extend(const Step& step);
        /// How far the trail has gone straight on since that step. The result is 0 if it has wandered.
        [[nodiscard]] double journeyFrom(std::size_t first) const;
    };

    [[nodiscard]] bool hasTravelled(const Trail& trail) const;
    [[nodiscard]] bool hasMotionAt(QPointF place, TimePoint from, TimePoint to) const;

    std::deque<Step> history_; ///< Each box of the last few seconds that could have been a visitor's.
    std::vector<Trail> trails_;
    qint64 lastId_ = 0;
};

} // namespace watchpost
