// One thing that happens before a camera, whoever noticed it. Recording, Review, alerts, MQTT and the event stream
// all read this one type.
#pragma once

#include "camera/model/appearance.h"
#include "core/clock.h"

#include <QString>

#include <optional>

namespace watchpost {

struct CameraRef {
    QString id; ///< The id names the camera's folder, index rows, uploads and topics.
    QString name;
};

struct Activity {
    enum class Source : std::uint8_t {
        Motion,       ///< Our detector sees something move.
        Object,       ///< At least one thing with this `label` is in view.
        Unidentified, ///< The model could not look at the motion, so it may be anyone. `text` says why.
        Track,        ///< One visitor is in view.
        Line,         ///< The visitor crosses the line `place`. A crossing has no length.
        Area,         ///< The visitor is in the area `place`.
        Loitering,    ///< The visitor has been in the area `place` for longer than its limit.
        Camera,       ///< The camera's own detector or alarm input reports `text`.
        Command,      ///< Somebody has asked for an event with this `text`.
        Doubt,        ///< Something moves like a visitor, and the model cannot name it.
    };
    enum class Side : std::uint8_t { Left, Right };

    /// Whether the activity comes from outside our own analysis of the picture. Such an activity starts a
    /// recording by itself.
    [[nodiscard]] bool isFromOutside() const { return source == Source::Camera || source == Source::Command; }
    /// Whether the activity makes an event in Review. The other sources only describe such an event.
    [[nodiscard]] bool makesEvent() const { return source == Source::Motion || isFromOutside(); }

    CameraRef camera;
    Source source = Source::Motion;
    QString label;
    qint64 track = 0;
    QString place;
    QString text;
    TimePoint from = now();
    std::optional<TimePoint> to; ///< The end is empty while the activity goes on.
    std::optional<double> score; ///< The model's confidence in an `Object`. A camera's own detector gives none.
    Side toward = Side::Left;    ///< The way in which a `Line` is crossed.
    QString side;                ///< The owner's word for that way, if the line has one.
    /// True for the camera's report of plain motion, which is not recorded where only objects are kept.
    bool isPlainMotion = false;
    std::uint64_t cancellation = 0; ///< The request that made motion `Unidentified`, if a deadline did.
    qint64 id = 0;                  ///< `Activities` assigns the id.
    Colours colours;                ///< The colours of a `Track` are known at its end.
};

} // namespace watchpost
