// What is kept of one visitor: when they were in view, where they went, how they looked, and where its best picture is.
#pragma once

#include "camera/base/wall_clock.h"
#include "camera/model/appearance.h"

#include <QRectF>

#include <vector>

namespace watchpost {

struct Visit {
    /// A path gets more than its usual points only where fewer would misplace the visitor.
    static constexpr std::size_t usualPoints = 48;
    static constexpr std::size_t mostPoints = 400;
    static constexpr std::size_t mostPassages = 100;
    /// A visitor's feet count as this share of their height above the bottom of their box.
    static constexpr double feetAboveGround = 0.05;
    /// A reply has at most this many visits, and keeps the newest.
    static constexpr std::size_t mostInReply = 3000;
    /// An alert of a line or an area needs a picture of that moment, but a crowd must not fill the disk with pictures.
    static constexpr Duration passagesSharePictureFor = 5s;

    /// A visit's times count from its start, and its places are in fractions of the picture.
    struct Point {
        qint64 afterMs = 0;
        QPointF feet;
        QPointF size; ///< The width and height of the visitor's box. They are 0 in a visit from before version 0.3.
        bool followsGap = false; ///< The visitor was hidden between the previous point and this one.
    };
    struct Passage {
        enum class Kind : std::uint8_t { CrossedLeft, CrossedRight, Entered, Left, Loitered };

        qint64 afterMs = 0;
        QString place;
        Kind kind = Kind::Entered;
        QString side; ///< In a reply, this is the owner's word for the side that a line was crossed to, if it has one.
    };

    /// Where the visitor was at this time from the start. The box is empty while they were not in view.
    [[nodiscard]] QRectF boxAt(qint64 afterMs) const;
    /// The visit's name among those of its camera, as a `Card::mark`.
    [[nodiscard]] QString mark() const { return QString::number(start) + ' ' + QString::number(track); }
    /// Whether both are copies of one visit of a camera. Another station's times move a little between its replies.
    [[nodiscard]] bool isSameAs(const Visit& other) const {
        return track == other.track && std::abs(start - other.start) < 2000;
    }

    QString camera;   ///< In a reply, this is the camera's name.
    qint64 track = 0; ///< A visitor who was hidden for a moment has had further tracks, and this is the first.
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
    Colours colours;
    QByteArray signature; ///< See `Appearance::signature`.
};

} // namespace watchpost
