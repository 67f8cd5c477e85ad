#include "camera/storage/records.h"

namespace watchpost::records {

void saveEvents(Index& index, const std::vector<StoredEvent>& events) {
    index.transaction([&](Database& database) {
        for (const StoredEvent& event : events)
            database.run("INSERT INTO events (camera, kind, start_ms, end_ms, detail) VALUES (?, ?, ?, ?, ?)"
                         " ON CONFLICT DO UPDATE SET end_ms = excluded.end_ms",
                         {event.camera, static_cast<int>(event.kind), event.start, event.end, event.detail});
    });
}

std::vector<StoredEvent> events(Index& index) {
    std::vector<StoredEvent> all;
    for (const auto& row : index.query("SELECT camera, kind, start_ms, end_ms, detail FROM events ORDER BY start_ms"))
        all.push_back({row[0].toString(), static_cast<StoredEvent::Kind>(row[1].toInt()), row[2].toLongLong(),
                       row[3].toLongLong(), row[4].toString()});
    return all;
}

void saveLog(Index& index, const std::map<qint64, QString>& entries, int most) {
    index.transaction([&](Database& database) {
        for (const auto& [id, entry] : entries)
            database.run("INSERT OR REPLACE INTO cancellations VALUES (?, ?)", {id, entry});
        database.run(
            "DELETE FROM cancellations WHERE id <= (SELECT id FROM cancellations ORDER BY id DESC LIMIT 1 OFFSET ?)",
            {most});
    });
}

std::map<qint64, QString> log(Index& index) {
    std::map<qint64, QString> entries;
    for (const auto& row : index.query("SELECT id, entry FROM cancellations"))
        entries[row[0].toLongLong()] = row[1].toString();
    return entries;
}

QStringList noteAnnounced(Index& index, const QStringList& cameraIds) {
    constexpr int mostKept = 400;
    QStringList others;
    index.transaction([&](Database& database) {
        for (const QString& id : cameraIds)
            database.run("INSERT OR REPLACE INTO announced (camera) VALUES (?)", {id});
        database.run("DELETE FROM announced WHERE id <= (SELECT id FROM announced ORDER BY id DESC LIMIT 1 OFFSET ?)",
                     {mostKept});
        for (const auto& row : database.run("SELECT camera FROM announced")) {
            if (!cameraIds.contains(row[0].toString()))
                others << row[0].toString();
        }
    });
    return others;
}

} // namespace watchpost::records
