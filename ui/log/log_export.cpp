#include "ui/log/log_export.h"

#include "ui/common/csv.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace watchpost {

QByteArray logAsCsv(const std::vector<LogEntry>& entries) {
    const QStringList columns{"time",      "task",       "camera",  "scope",  "cause",
                              "budget_ms", "cleanup_ms", "outcome", "repeats"};
    QString text = columns.join(',') + ",sentence\r\n";
    for (const LogEntry& entry : entries) {
        const QJsonObject json = entry.toJson();
        for (const QString& column : columns) {
            const QJsonValue value = json[column];
            if (value.isString())
                text += csvField(value.toString());
            else if (value.toInteger() >= 0)
                text += QString::number(value.toInteger());
            text += ',';
        }
        text += csvField(entry.sentence()) + "\r\n";
    }
    return text.toUtf8();
}

QByteArray logAsJsonLines(const std::vector<LogEntry>& entries) {
    QByteArray text;
    for (const LogEntry& entry : entries)
        text += QJsonDocument(entry.toJson()).toJson(QJsonDocument::Compact) + '\n';
    return text;
}

QByteArray logAsTrace(const std::vector<LogEntry>& entries) {
    struct Track {
        int id;
        /// The scopes' ends, by name and start, since entries share outer scopes.
        std::map<std::pair<QString, qint64>, WallTime> ends;
    };
    QJsonArray events;
    std::map<QString, Track> tracks;
    for (const LogEntry& entry : entries) {
        const QString name = entry.task.contains(entry.camera) ? entry.task : entry.camera + ": " + entry.task;
        const auto [track, isNew] = tracks.try_emplace(name, Track{static_cast<int>(tracks.size()) + 1});
        const int id = track->second.id;
        if (isNew)
            events << QJsonObject{
                {"ph", "M"}, {"name", "thread_name"}, {"pid", 1}, {"tid", id}, {"args", QJsonObject{{"name", name}}}};
        events << QJsonObject{{"ph", "i"},
                              {"s", "t"},
                              {"name", entry.scope + ": " + outcomeInWords(entry.outcome)},
                              {"pid", 1},
                              {"tid", id},
                              {"ts", entry.time * 1000},
                              {"args", entry.toJson()}};
        for (const CrossedScope& scope : entry.scopes) {
            if (scope.budget && scope.left) {
                // The start is rounded, so that one scope seen by two entries has one start.
                const WallTime start = (entry.time - toMilliseconds(*scope.budget - *scope.left) + 5) / 10 * 10;
                track->second.ends[{QString::fromStdString(scope.name), start}] = entry.time;
            }
        }
    }
    for (const auto& [name, track] : tracks) {
        for (const auto& [scope, end] : track.ends)
            events << QJsonObject{{"ph", "X"},
                                  {"name", scope.first},
                                  {"pid", 1},
                                  {"tid", track.id},
                                  {"ts", scope.second * 1000},
                                  {"dur", std::max<qint64>(end - scope.second, 0) * 1000}};
    }
    return QJsonDocument(QJsonObject{{"traceEvents", events}, {"displayTimeUnit", "ms"}})
        .toJson(QJsonDocument::Compact);
}

} // namespace watchpost
