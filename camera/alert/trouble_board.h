// The troubles that are going on at a station: each begins with one event and ends with another. Use it from the
// runtime's thread.
#pragma once

#include "camera/model/events.h"
#include "camera/settings/settings.h"

#include <QJsonObject>

#include <map>
#include <set>

namespace watchpost {

/// What an event is about. Both texts are empty for the station itself.
struct Subject {
    [[nodiscard]] static Subject of(const Event& event);

    enum class Kind : std::uint8_t { Station, Camera, Uplink, Remote, Check };
    Kind kind = Kind::Station;
    QString id;
    QString name;
};

class TroubleBoard final : public QObject {
    Q_OBJECT

public:
    /// The name of the event that begins a trouble, and its subject's id.
    using Key = std::pair<QString, QString>;
    struct Ongoing {
        Subject subject;
        QJsonObject event;
        TimePoint since; ///< When the trouble began. For a lost camera, this is the time of its last frame.
        Severity severity = Severity::Failure;
    };

    /// Returns the event that ends the trouble which `event` begins, or an empty text if `event` begins none.
    [[nodiscard]] static QString endOf(const QString& event);
    /// Returns the event that begins the trouble which `event` ends, or an empty text if `event` ends none.
    [[nodiscard]] static QString beginningOf(const QString& event);

    /// The settings must outlive the board.
    TroubleBoard(const Settings& settings, const EventBus& events);

    /// Ends the troubles of what has been removed or switched off.
    void updateFromSettings();
    [[nodiscard]] const std::map<Key, Ongoing>& ongoing() const { return ongoing_; }
    /// Whether the trouble's subject is still there and at work. A camera or an uplink of the demo never counts.
    [[nodiscard]] bool applies(const Key& key) const;
    /// Whether a trouble of an earlier run must be over, because this run would have told of it by now.
    [[nodiscard]] bool provenOver(const Key& key) const;

signals:
    void changed();

private:
    void hear(const Event& event);

    const Settings& settings_;
    std::map<Key, Ongoing> ongoing_;

    /// Since when each camera or remote station has been live, by its subject's id.
    std::map<QString, TimePoint> liveSince_;
    std::set<QString> uplinksThatWorked_;
    std::optional<event::ChecksReviewed> checks_;
    TimePoint startedAt_ = now();
};

} // namespace watchpost
