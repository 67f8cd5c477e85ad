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

    enum class Kind : std::uint8_t { Station, Camera, Uplink, Remote };
    Kind kind = Kind::Station;
    QString id;
    QString name;
};

class TroubleBoard final : public QObject {
    Q_OBJECT

public:
    /// The name of the event that begins it, and its subject's id.
    using Key = std::pair<QString, QString>;
    struct Ongoing {
        Subject subject;
        QJsonObject event;
        TimePoint since; ///< For a camera, its last frame.
        Severity severity = Severity::Failure;
    };

    /// The event that ends the trouble which this one begins; empty if it begins none.
    [[nodiscard]] static QString endOf(const QString& event);
    /// The reverse.
    [[nodiscard]] static QString beginningOf(const QString& event);

    /// The settings must outlive it.
    TroubleBoard(const Settings& settings, const EventBus& events);

    /// Ends the troubles of what has been removed or switched off.
    void updateFromSettings();
    [[nodiscard]] const std::map<Key, Ongoing>& ongoing() const { return ongoing_; }
    /// Whether its subject is still there and at work. The demo's never is.
    [[nodiscard]] bool applies(const Key& key) const;
    /// For a trouble of an earlier run: whether this run would have told of it by now.
    [[nodiscard]] bool provenOver(const Key& key) const;

signals:
    void changed();

private:
    void hear(const Event& event);

    const Settings& settings_;
    std::map<Key, Ongoing> ongoing_;
    std::map<QString, TimePoint> liveSince_; ///< By camera id.
    std::set<QString> uplinksThatWorked_;
    TimePoint startedAt_ = now();
};

} // namespace watchpost
