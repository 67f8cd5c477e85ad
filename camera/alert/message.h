// What an alert says, in words for a person and as JSON for a program.
#pragma once

#include "camera/base/wall_clock.h"

#include <QJsonObject>
#include <QStringList>

#include <optional>
#include <vector>

namespace watchpost {

/// One camera's, uplink's or the station's part in a message about trouble.
struct TroubleReport {
    QString id;
    QString name;
    QJsonObject event; ///< The one that began it.
    WallTime since = 0;
    Milliseconds lasted{};
    bool withdrawn = false; ///< It ended because its subject was removed or switched off.
};

struct Message {
    enum class Kind : std::uint8_t { News, Trouble, End };
    /// What to ask the ledger before an end is sent.
    struct FootageQuestion {
        QStringList cameraIds; ///< Empty for all.
        WallTime from = 0;
        WallTime to = 0;
    };

    /// The reports of these two are all of one kind of trouble.
    static Message ofTrouble(const std::vector<TroubleReport>& reports);
    static Message ofEnd(const std::vector<TroubleReport>& reports);
    static Message ofEvent(const QJsonObject& event);
    static Message ofTest();

    static Message fromJson(const QJsonObject& json);
    [[nodiscard]] QJsonObject toJson() const;

    /// Takes the most that any one camera has missed.
    void answerFootageQuestion(Milliseconds missed);
    [[nodiscard]] QString about() const { return event["event"].toString(); }

    Kind kind = Kind::News;
    QString title;
    QString text;
    QJsonObject event;
    QString picture; ///< A snapshot's file.
    std::optional<FootageQuestion> question;
};

} // namespace watchpost
