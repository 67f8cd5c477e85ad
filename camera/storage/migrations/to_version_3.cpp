// Adds the ledger's findings, the log's pictures, visits, held deletions, tiers, copies and the backup. Absences are
// listed apart from the clock, and the cameras' terms move to retention.json.
#include "camera/storage/migrations/steps.h"

#include "camera/base/files.h"
#include "camera/settings/settings.h"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>

namespace watchpost::migrations {

void toVersion3(Database& index, const DataFolderPath& folder) {
    QJsonObject days;
    for (const QVariantList& row : index.run("SELECT camera, kept_ms FROM own_keep"))
        days[safeName(row[0].toString())] = row[1].toDouble() / toMilliseconds(24h);
    const QString path = folder.value_or(QString()) + "/retention.json";
    if (folder && !days.isEmpty() && !QFile::exists(path))
        writeAtomically(path, QJsonDocument({{"version", 1}, {"keep_days", days}}).toJson());
    // Version 1 kept files that a wrong clock had dated ahead. They must not set the archive's clock.
    index.run("UPDATE files SET skew_ms = ?1 - end_ms WHERE waiting IN (0, 1) AND end_ms + skew_ms > ?1"
              " AND NOT EXISTS (SELECT 1 FROM clock)",
              {wallTimeNow()});
    for (const char* statement : {
             "DROP TABLE own_keep",
             "ALTER TABLE files ADD COLUMN found_ms INTEGER NOT NULL DEFAULT 0",
             ("CREATE TABLE absences (id INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, length_ms INTEGER NOT NULL,"
              " noted_ms INTEGER NOT NULL)"),
             "INSERT INTO absences SELECT 1, doubt_since_ms, away_ms, doubt_since_ms FROM clock WHERE away_ms > 0",
             // wait_ms is now the time left of a held deletion's notice, and `retention` has the rest of the notice.
             "UPDATE clock SET wait_ms = 0, away_ms = max(-away_ms, 0)",
             "ALTER TABLE clock DROP COLUMN doubt_since_ms",
             "ALTER TABLE clock RENAME COLUMN away_ms TO set_back_ms",
             "CREATE TABLE retention (id INTEGER PRIMARY KEY, state TEXT NOT NULL)",
             ("CREATE TABLE findings (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, kind INTEGER NOT NULL,"
              " end_ms INTEGER NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (camera, start_ms, kind)) WITHOUT ROWID"),
             "CREATE INDEX findings_by_end ON findings (end_ms)",
             "CREATE TABLE pictures (id INTEGER PRIMARY KEY, entry INTEGER NOT NULL UNIQUE, picture TEXT NOT NULL)",
             "ALTER TABLE events ADD COLUMN near_miss TEXT NOT NULL DEFAULT ''",
             ("CREATE TABLE visits (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, track INTEGER NOT NULL,"
              " end_ms INTEGER NOT NULL, visit TEXT NOT NULL, UNIQUE (camera, start_ms, track))"),
             "CREATE INDEX visits_by_end ON visits (end_ms)",
         })
        index.run(statement);
    index.runScript(R"sql(
ALTER TABLE files ADD COLUMN tier INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN raised_by TEXT NOT NULL DEFAULT '';
CREATE TABLE alerted (camera TEXT NOT NULL, time_ms INTEGER NOT NULL, alert TEXT NOT NULL, outcome TEXT NOT NULL,
    PRIMARY KEY (camera, time_ms, alert)) WITHOUT ROWID;
CREATE INDEX alerted_by_time ON alerted (time_ms);
DROP INDEX files_by_camera;
CREATE INDEX files_by_camera ON files (camera, waiting, tier, end_ms + skew_ms);
CREATE TABLE copies (id INTEGER PRIMARY KEY, uplink TEXT NOT NULL, folder TEXT NOT NULL, path TEXT NOT NULL,
    camera TEXT NOT NULL, kind INTEGER NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    bytes INTEGER NOT NULL, made_ms INTEGER NOT NULL, found_ms INTEGER NOT NULL, state INTEGER NOT NULL,
    UNIQUE (path, uplink));
CREATE INDEX copies_by_time ON copies (start_ms);
CREATE INDEX copies_by_camera ON copies (camera, kind, start_ms);
CREATE INDEX copies_by_age ON copies (uplink, made_ms) WHERE state < 3;
CREATE INDEX copies_by_state ON copies (uplink, state);
CREATE INDEX live_parts ON copies (uplink) WHERE kind = 3;
CREATE TABLE backups (place TEXT PRIMARY KEY, generation TEXT NOT NULL, key_check TEXT NOT NULL,
    includes TEXT NOT NULL, serial INTEGER NOT NULL);
CREATE TABLE changed_hours (hour INTEGER PRIMARY KEY, serial INTEGER NOT NULL);
CREATE INDEX changed_hours_in_order ON changed_hours (serial);
CREATE VIEW changes (time_ms) AS SELECT 0;
CREATE TRIGGER hour_changed INSTEAD OF INSERT ON changes BEGIN
    INSERT INTO changed_hours VALUES (new.time_ms / 3600000, (SELECT coalesce(max(serial), 0) + 1 FROM changed_hours))
        ON CONFLICT DO UPDATE SET serial = excluded.serial;
END;
CREATE TRIGGER run_added AFTER INSERT ON runs BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER run_changed AFTER UPDATE ON runs BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER state_added AFTER INSERT ON states BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER finding_added AFTER INSERT ON findings BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER event_added AFTER INSERT ON events BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER event_changed AFTER UPDATE ON events BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER visit_added AFTER INSERT ON visits BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER alerted_added AFTER INSERT ON alerted BEGIN INSERT INTO changes VALUES (new.time_ms); END;
CREATE TRIGGER footage_added AFTER INSERT ON footage BEGIN INSERT INTO changes VALUES (new.clip_ms); END;
CREATE TRIGGER copy_added AFTER INSERT ON copies BEGIN INSERT INTO changes VALUES (new.start_ms); END;
CREATE TRIGGER part_removed AFTER DELETE ON copies WHEN old.kind = 3
    BEGIN INSERT INTO changes VALUES (old.start_ms); END;
INSERT INTO changes SELECT min(time_ms) FROM (SELECT end_ms AS time_ms FROM runs UNION ALL SELECT end_ms FROM states
    UNION ALL SELECT end_ms FROM events UNION ALL SELECT clip_ms FROM footage) GROUP BY time_ms / 3600000;
)sql");
}

} // namespace watchpost::migrations
