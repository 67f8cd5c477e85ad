// Decides what one alert says, and when. It does no input or output. Use it from the runtime's thread.
#pragma once

#include "camera/alert/message.h"
#include "camera/alert/trouble_board.h"

#include <QJsonArray>

namespace watchpost {

class AlertRules {
public:
    /// Trouble that is due waits this long for more of its kind.
    static constexpr Duration gatherTrouble = 2s;
    /// An end waits this long, at most, for those that it was told with.
    static constexpr Duration gatherEnds = 20s;
    static constexpr Duration waitForSnapshot = 3s;
    static constexpr Duration quietFor = 1min;

    /// All three must outlive it.
    AlertRules(const AlertSettings& alert, const Settings& station, const TroubleBoard& board)
        : alert_(alert), station_(station), board_(board) {}

    /// Call whenever the board or the settings change.
    void followBoard();
    /// These two return whether there is something new to say.
    bool hear(const Event& event);
    bool hear(const QJsonObject& event, const Subject& subject);

    [[nodiscard]] std::vector<Message> takeDue();
    /// Whether time alone can make a message due.
    [[nodiscard]] bool waiting() const;

    /// The troubles, so that a restart neither repeats one nor forgets its end.
    [[nodiscard]] QJsonArray saved() const;
    void restore(const QJsonArray& saved);

private:
    struct Tracked {
        [[nodiscard]] Duration length() const { return endedAt.value_or(now()) - since; }

        TroubleReport report;
        TimePoint since;
        TimePoint noticedAt = now();
        std::optional<TimePoint> endedAt;
        WallTime toldAt = 0; ///< The same for all that were in one message; 0 until then.
        bool seenInThisRun = true;
        Severity severity = Severity::Failure;
        WallTime warnedAt = 0; ///< When it was told as a warning, if it has become a failure since.
    };
    struct Held {
        Message message;
        QString cameraId;
        TimePoint until;
        bool awaitsLabel = false; ///< It is of motion, and an object would take its place.
        bool awaitsQuiet = false;
    };

    [[nodiscard]] bool wants(const QString& event, const Subject& subject) const;
    [[nodiscard]] bool tooSoon(const QString& event, const Subject& subject);
    bool hold(const QJsonObject& event, const Subject& subject);
    void takeTroubles(const QString& event, std::vector<Message>& due);
    void takeEnds(const QString& event, bool withdrawn, std::vector<Message>& due);

    const AlertSettings& alert_;
    const Settings& station_;
    const TroubleBoard& board_;
    std::map<TroubleBoard::Key, Tracked> tracked_;
    std::vector<Held> held_;
    std::map<std::pair<QString, QString>, TimePoint> quietUntil_;
    std::map<QString, QStringList> labelsTold_; ///< By camera id, in its quiet time.
};

} // namespace watchpost
