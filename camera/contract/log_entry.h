// One line of the cancellation log: a cancellation with all that it reached, and how often it has come again.
#pragma once

#include "camera/base/wall_clock.h"
#include "core/cancellation.h"

#include <QJsonObject>
#include <QStringList>

namespace watchpost {

struct LogEntry {
    static constexpr int mostKept = 100'000;
    static constexpr int perPage = 5000;
    static constexpr qsizetype mostOutages = 50;
    /// The scope of the entry that stands for a run that did not shut down.
    static constexpr const char* crash = "crash";
    /// The scope of an entry whose reason tells of a change of mode or quiet.
    static constexpr const char* modeChange = "mode";
    /// The scope of an entry whose reason says why a camera's own events have stopped.
    static constexpr const char* ownEvents = "own events";

    static LogEntry of(const Cancellation& request);
    static LogEntry fromJson(const QJsonObject& json);
    [[nodiscard]] QJsonObject toJson() const;

    [[nodiscard]] QString sentence() const;
    /// Returns `cause`, except that "unneeded" takes the place of "user" where Watchpost itself ended work that it no
    /// longer needed.
    [[nodiscard]] QString shownCause() const;
    /// How long the camera was gone each time; empty if that is not known.
    [[nodiscard]] QString outagesInWords() const;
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
    bool fellBack = false; ///< A look for objects failed, and its event went on as plain motion.
    qint64 partOf = 0;     ///< The first entry of the outage or the quit that this entry is a step of.
};

using LogEntries = std::map<qint64, LogEntry>; ///< The key is the entry's id.

/// Whether Watchpost itself asked for this cancellation, because the work was no longer needed.
[[nodiscard]] bool wasUnneeded(Cause cause, const QString& askedBy);
/// Puts an outcome into words, such as "timed out here" for "timed_out".
[[nodiscard]] QString outcomeInWords(const QString& outcome);

} // namespace watchpost
