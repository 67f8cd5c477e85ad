// What the makers' event topics mean.
#pragma once

#include "camera/onvif/xml.h"

namespace watchpost {

/// One thing that a camera says of its picture.
struct CameraReport {
    /// An `Input` is a wired sensor. The `text` of an `Unknown` report is its topic.
    enum class Kind : std::uint8_t { Activity, Tampering, Darkness, Input, Unknown };
    /// A `Pulse` reports a moment, such as the crossing of a line, and has no end.
    enum class State : std::uint8_t { Off, On, Pulse };

    Kind kind = Kind::Activity;
    State state = State::Off;
    QString text;
    QString label;       ///< One of the model's labels, if the camera says what it has seen.
    QString key;         ///< All reports on one state have the same key.
    QStringList sources; ///< The sources include the token of a recorder's channel.
    bool isInitial =
        false; ///< The camera tells of a state because it was asked, and not because the state has changed.
};

/// Returns the reports in one NotificationMessage. A topic that we know to be about something else gives no reports.
[[nodiscard]] std::vector<CameraReport> reportsOf(const XmlElement& notification);
/// Whether a TopicSet has any topic of activity.
[[nodiscard]] bool listsActivity(const XmlElement& topics, const QString& path = {});

} // namespace watchpost
