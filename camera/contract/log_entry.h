// One line of the cancellation log: a cancellation with all that it reached, and how often it has come again.
#pragma once

#include "camera/base/wall_clock.h"
#include "camera/contract/shutdown_record.h"
#include "core/cancellation.h"

#include <QJsonObject>
#include <QStringList>

namespace watchpost {

struct LogEntry {
    static constexpr int mostKept = 100'000;
    static constexpr int perPage = 5000;
    static constexpr qsizetype mostOutages = 50;
    static constexpr qint64 notCounted = -1;
    /// The scope of the entry that stands for a run that did not shut down.
    static constexpr const char* crash = "crash";
    /// The scope of an entry whose reason tells of a change of mode or quiet.
    static constexpr const char* modeChange = "mode";
    /// The scope of an entry whose reason says why a camera's own events have stopped.
    static constexpr const char* ownEvents = "own events";

    /// The scope of an entry whose reason says how a camera was lost with no deadline firing.
    static constexpr const char* connection = "connection";

    static LogEntry of(const Cancellation& request);
    static LogEntry fromJson(const QJsonObject& json);
    [[nodiscard]] QJsonObject toJson() const;

    [[nodiscard]] QString sentence() const;
    /// Returns `cause`, except that "unneeded" takes the place of "user" where Watchpost itself ended work that it no
    /// longer needed.
    [[nodiscard]] QString shownCause() const;
    /// Says how the outages that began with this entry have ended, such as "Back after 14 s; nothing lost". The text is
    /// empty if none has ended.
    [[nodiscard]] QString outcomeOfOutages() const;
    /// Names what ended the wait, in the owner's words for `scope`.
    [[nodiscard]] QString endedBy() const;
    /// The camera's name, or else the task's.
    [[nodiscard]] const QString& subject() const { return camera.isEmpty() ? task : camera; }

    qint64 id = 0;
    WallTime time = 0; ///< The time of the latest repeat.
    WallTime firstTime = 0;
    qint64 repeats = 1;
    QString task;
    QString camera;
    QString scope;
    QString cause;
    QString outcome;
    QString wait;
    qint64 budgetMs = -1;
    qint64 cleanupMs = 0; ///< The time of the cleanup, including the closing of the stream that followed.
    qint64 retryMs = -1;
    std::vector<CrossedScope> scopes;
    QStringList reached; ///< The tasks that the cancellation was handed down to, and how each ended.
    QString reason;      ///< Only for a failure, which is logged though nothing was cancelled.
    QString cameraId;    ///< The camera's id, where that differs from its name in `camera`.

    /// The lengths of the latest outages that began with this entry, each from the last frame to the next.
    QList<qint64> outagesMs;
    /// The footage that each of those outages has cost. The value is `notCounted` for an uplink, and until it is known.
    QList<qint64> lostMs;
    bool isGoneAgain = false;               ///< The entry has been repeated since its latest outage ended.
    bool wasStoppedWhileGone = false;       ///< The latest outage ended only because its camera was stopped.
    QString uplinkWorker;                   ///< The name of the uplink's worker, if the task worked for one.
    std::optional<ShutdownRecord> shutdown; ///< Only the first entry of a quit has the record.
    bool fellBack = false;                  ///< A look for objects failed, and its event went on as plain motion.
    qint64 partOf = 0;                      ///< The first entry of the outage or the quit that this entry is a step of.
};

using LogEntries = std::map<qint64, LogEntry>; ///< The key is the entry's id.

/// Whether Watchpost itself asked for this cancellation, because the work was no longer needed.
[[nodiscard]] bool wasUnneeded(Cause cause, const QString& askedBy);
/// Returns a text such as "back after 14 s; nothing lost". With no `lost`, the text leaves the footage out.
[[nodiscard]] QString recoveryInWords(const QString& length, std::optional<Duration> lost);
/// Puts an outcome into words, such as "timed out here" for "timed_out".
[[nodiscard]] QString outcomeInWords(const QString& outcome);

} // namespace watchpost
