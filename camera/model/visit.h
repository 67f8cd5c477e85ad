// What is kept of one track: when it was in view, where it went, and where its best picture is.
#pragma once

#include "camera/base/wall_clock.h"

#include <QRectF>

#include <vector>

namespace watchpost {

struct Visit {
    static constexpr std::size_t mostPoints = 48;
    static constexpr std::size_t mostPassages = 100;
    /// A reply has at most this many visits, and keeps the newest.
    static constexpr std::size_t mostInReply = 3000;
    /// An alert of a line or an area needs a picture of that moment, but a crowd must not fill the disk with pictures.
    static constexpr Duration passagesSharePictureFor = 5s;

    /// A visit's times count from its start, and its places are in fractions of the picture.
    struct Point {
        qint64 afterMs = 0;
        QPointF feet;
    };
    struct Passage {
        enum class Kind : std::uint8_t { CrossedLeft, CrossedRight, Entered, Left, Loitered };

        qint64 afterMs = 0;
        QString place;
        Kind kind = Kind::Entered;
        QString side; ///< In a reply, this is the owner's word for the side that a line was crossed to, if it has one.
    };

    QString camera; ///< In a reply, this is the camera's name.
    qint64 track = 0;
    QString label;
    WallTime start = 0;
    WallTime end = 0;
    qint64 bestAfterMs = 0;
    QRectF bestBox;
    std::vector<Point> path;
    std::vector<Passage> passages;
    /// A snapshot that shows the visitor, and the visitor's box in it. The snapshot stands in when the
    /// footage is not at hand.
    QString picture;
    QRectF pictureBox;
};

} // namespace watchpost
