// Decides what one alert says, and when. It does no input or output. Use it from the runtime's thread.
#pragma once

#include "camera/alert/activity_rules.h"
#include "camera/alert/message.h"
#include "camera/alert/trouble_board.h"

#include <QJsonArray>

namespace watchpost {

class AlertRules {
public:
    /// Trouble that is due waits this long for more of its kind.
    static constexpr Duration gatherTrouble = 2s;
    /// The end of a trouble waits this long, at most, for the ends of the troubles that were told in the same message.
    static constexpr Duration gatherEnds = 20s;
    /// A camera that is lost again within this time is not called live until it has stayed so.
    static constexpr Duration relapseWithin = 2min;
    /// While a camera is unstable, only an outage of this length is told by itself.
    static constexpr Duration longOutage = 2min;

    /// All five arguments must outlive the rules.
    AlertRules(const AlertSettings& alert, const Settings& station, const TroubleBoard& board, const StationMode& mode,
               const Activities& activities)
        : activity(alert, station, mode, activities), alert_(alert), station_(station), board_(board) {}

    /// Call this whenever the board or the settings change.
    void followBoard();
    /// Both forms of `hear` return whether there is something new to say.
    bool hear(const Event& event);
    bool hear(const QJsonObject& event, const Subject& subject);

    [[nodiscard]] std::vector<Message> takeDue();
    /// When time alone may make the next message due; `TimePoint::max()` if it never will. Ask after `takeDue`.
    [[nodiscard]] TimePoint nextDue() const;

    /// Returns the troubles to be saved, so that a restart neither repeats a trouble nor forgets its end.
    [[nodiscard]] QJsonArray saved() const;
    void restore(const QJsonArray& saved);

    ActivityRules activity;

private:
    struct Tracked {
        [[nodiscard]] Duration length() const { return endedAt.value_or(now()) - since; }

        TroubleReport report;
        TimePoint since;
        TimePoint noticedAt = now();
        std::optional<TimePoint> endedAt;

        /// When the trouble was told, or 0 until then. All the troubles of one message have the same time.
        WallTime toldAt = 0;
        bool seenInThisRun = true;
        Severity severity = Severity::Failure;
        WallTime warnedAt = 0; ///< When the trouble was told as a warning, if it has become a failure since.
    };
    [[nodiscard]] bool wants(const QString& event, const Subject& subject) const;
    [[nodiscard]] bool isUnstable(const TroubleBoard::Key& key) const;
    [[nodiscard]] Duration timeToLast(const TroubleBoard::Key& key) const;
    [[nodiscard]] bool mayTellEnd(const TroubleBoard::Key& key, const Tracked& trouble) const;
    void takeTroubles(const QString& event, std::vector<Message>& due);
    void takeEnds(const QString& event, bool withdrawn, std::vector<Message>& due);

    const AlertSettings& alert_;
    const Settings& station_;
    const TroubleBoard& board_;
    std::map<TroubleBoard::Key, Tracked> tracked_;
    std::vector<Message> news_;

    /// When each gap between frequent news ends, by event and subject.
    std::map<std::pair<QString, QString>, TimePoint> gapEnds_;
    std::map<QString, TimePoint> calledLiveAt_; ///< When each camera was last called live again, by camera id.
};

} // namespace watchpost
