// What the makers' event topics mean.
#pragma once

#include "camera/onvif/xml.h"

namespace watchpost {

/// One thing that a camera says of its picture.
struct CameraReport {
    /// An `Input` is a wired sensor. The `text` of an `Unknown` report is its topic.
    enum class Kind : std::uint8_t { Activity, Tampering, Darkness, Input, Unknown };
    /// A `Pulse` is of a moment, such as a line that is crossed, and has no end.
    enum class State : std::uint8_t { Off, On, Pulse };

    Kind kind = Kind::Activity;
    State state = State::Off;
    QString text;
    QString label;       ///< One of the model's, if the camera says what it has seen.
    QString key;         ///< The same for each report on this one state.
    QStringList sources; ///< Among them is the token of a recorder's channel.
    bool isInitial =
        false; ///< The camera tells of a state because it was asked, and not because the state has changed.
};

/// The reports in one NotificationMessage. There are none for a topic that we know to be about something else.
[[nodiscard]] std::vector<CameraReport> reportsOf(const XmlElement& notification);
/// Whether a TopicSet has any topic of activity.
[[nodiscard]] bool listsActivity(const XmlElement& topics, const QString& path = {});

} // namespace watchpost
