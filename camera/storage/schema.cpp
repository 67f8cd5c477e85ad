#include "camera/storage/schema.h"

#include "camera/base/files.h"
#include "camera/settings/settings.h"

#include <QFile>
#include <QJsonDocument>

namespace watchpost {
namespace {

void createVersion1(Database& index) {
    for (const char* statement : {
             "CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, camera TEXT NOT "
             "NULL,"
             " kind INTEGER NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, bytes INTEGER NOT NULL)",
             "CREATE INDEX files_by_time ON files (start_ms)",
             "CREATE TABLE uplinks (name TEXT PRIMARY KEY, url_hash TEXT NOT NULL)",
             "CREATE TABLE outbox (file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE, uplink TEXT NOT NULL,"
             " rank INTEGER NOT NULL, parked TEXT NOT NULL DEFAULT '', PRIMARY KEY (file, uplink))",
             "CREATE INDEX outbox_in_order ON outbox (uplink, parked, rank, file)",
             "CREATE TABLE events (id INTEGER PRIMARY KEY, camera TEXT NOT NULL, kind INTEGER NOT NULL,"
             " start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, detail TEXT NOT NULL, UNIQUE (camera, kind, "
             "start_ms))",
             "CREATE TABLE cancellations (id INTEGER PRIMARY KEY, entry TEXT NOT NULL)",
         })
        index.run(statement);
}

void addTrigger(Database& index, const QString& name, const QString& when, const QString& body) {
    index.run(QString("CREATE TRIGGER %1 AFTER %2 BEGIN %3 END").arg(name, when, body).toUtf8().constData());
}

/// Ages that a step of the clock cannot change, totals that spare each round a scan, the ledger, and the alerts.
void upgradeToVersion2(Database& index) {
    for (const char* statement : {
             // end_ms + skew_ms is when a file was finished by the archive's clock.
             "ALTER TABLE files ADD COLUMN skew_ms INTEGER NOT NULL DEFAULT 0",
             // Whether it is in the outbox of an uplink in `routes`, which lists those that are configured.
             "ALTER TABLE files ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0",
             "CREATE INDEX files_by_age ON files (waiting, end_ms + skew_ms)",
             "CREATE INDEX files_by_camera ON files (camera, waiting, end_ms + skew_ms)",
             "CREATE INDEX events_by_end ON events (end_ms)",
             // `detail` has an event's labels, and this its MotionGrid.
             "ALTER TABLE events ADD COLUMN grid TEXT NOT NULL DEFAULT ''",
             "CREATE TABLE routes (uplink TEXT PRIMARY KEY)",
             ("CREATE TABLE clock (id INTEGER PRIMARY KEY, wall_ms INTEGER NOT NULL, archive_ms INTEGER NOT NULL,"
              " wait_ms INTEGER NOT NULL, doubt_since_ms INTEGER NOT NULL, away_ms INTEGER NOT NULL)"),
             "CREATE TABLE announced (id INTEGER PRIMARY KEY, camera TEXT NOT NULL UNIQUE)",
             ("CREATE TABLE backlog (uplink TEXT NOT NULL, parked INTEGER NOT NULL, files INTEGER NOT NULL,"
              " PRIMARY KEY (uplink, parked))"),
             "INSERT INTO backlog SELECT uplink, parked != '', count(*) FROM outbox GROUP BY 1, 2",
             "CREATE TABLE camera_totals (camera TEXT PRIMARY KEY, bytes INTEGER NOT NULL)",
             "INSERT INTO camera_totals SELECT camera, sum(bytes) FROM files GROUP BY 1",
             ("CREATE TABLE waits (day INTEGER NOT NULL, owner TEXT NOT NULL, deadline TEXT NOT NULL,"
              " record TEXT NOT NULL, PRIMARY KEY (day, owner, deadline))"),
             "CREATE TABLE own_keep (camera TEXT PRIMARY KEY, kept_ms INTEGER NOT NULL)",
             "CREATE TABLE alerts (name TEXT PRIMARY KEY, url_hash TEXT NOT NULL, state TEXT NOT NULL)",
         })
        index.run(statement);

    const QString markWaiting = "UPDATE files SET waiting = EXISTS (SELECT 1 FROM outbox CROSS JOIN routes"
                                " USING (uplink) WHERE file = files.id) WHERE id IN (%1);";
    const QString count = "INSERT INTO backlog VALUES (%1.uplink, %1.parked != '', %2)"
                          " ON CONFLICT DO UPDATE SET files = files + excluded.files;";
    const QString queued = count.arg("new", "1") + markWaiting.arg("new.file");
    const QString unqueued = count.arg("old", "-1") + markWaiting.arg("old.file");
    const QString addBytes = "INSERT INTO camera_totals VALUES (%1.camera, %2 * %1.bytes)"
                             " ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;";
    addTrigger(index, "file_added", "INSERT ON files", addBytes.arg("new", "1"));
    addTrigger(index, "file_removed", "DELETE ON files", addBytes.arg("old", "-1"));
    addTrigger(index, "queued", "INSERT ON outbox", queued);
    addTrigger(index, "unqueued", "DELETE ON outbox", unqueued);
    addTrigger(index, "requeued", "UPDATE OF uplink, parked ON outbox", count.arg("old", "-1") + queued);
    addTrigger(index, "route_added", "INSERT ON routes",
               markWaiting.arg("SELECT file FROM outbox WHERE uplink = new.uplink"));
    addTrigger(index, "route_removed", "DELETE ON routes",
               markWaiting.arg("SELECT file FROM outbox WHERE uplink = old.uplink"));
    deriveLedger(index, "main");
    index.run("DELETE FROM events WHERE kind = 1"); // Outages are the ledger's.
}

/// The ledger's findings, and held deletions: absences are listed apart from the clock, and the cameras' terms move to
/// retention.json.
void upgradeToVersion3(Database& index, const QString& dataFolder) {
    QJsonObject days;
    for (const QVariantList& row : index.run("SELECT camera, kept_ms FROM own_keep"))
        days[safeName(row[0].toString())] = row[1].toDouble() / toMilliseconds(24h);
    if (const QString path = dataFolder + "/retention.json"; !days.isEmpty() && !QFile::exists(path))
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
             // wait_ms is now what is left of a held deletion's notice, and `retention` has the rest of it.
             "UPDATE clock SET wait_ms = 0, away_ms = max(-away_ms, 0)",
             "ALTER TABLE clock DROP COLUMN doubt_since_ms",
             "ALTER TABLE clock RENAME COLUMN away_ms TO set_back_ms",
             "CREATE TABLE retention (id INTEGER PRIMARY KEY, state TEXT NOT NULL)",
             ("CREATE TABLE findings (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, kind INTEGER NOT NULL,"
              " end_ms INTEGER NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (camera, start_ms, kind)) WITHOUT ROWID"),
             "CREATE INDEX findings_by_end ON findings (end_ms)",
         })
        index.run(statement);
}

} // namespace

void deriveLedger(Database& index, const QString& schema) {
    // The numbers are those of Coverage, Trouble, FileKind and ledger::Fate.
    for (const char* statement : {
             "CREATE TABLE %1.runs (id INTEGER PRIMARY KEY, start_ms INTEGER NOT NULL UNIQUE, end_ms INTEGER NOT NULL,"
             " ending INTEGER NOT NULL)",
             "CREATE TABLE %1.states (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,"
             " state INTEGER NOT NULL, trouble INTEGER NOT NULL, missed INTEGER NOT NULL, reason TEXT NOT NULL,"
             " log_entry INTEGER NOT NULL, PRIMARY KEY (camera, start_ms)) WITHOUT ROWID",
             "CREATE INDEX %1.states_by_end ON states (end_ms)",
             // A row for each part of a clip that has no hole in it. It stays when the clip is deleted.
             "CREATE TABLE %1.footage (camera TEXT NOT NULL, clip_ms INTEGER NOT NULL, start_ms INTEGER NOT NULL,"
             " end_ms INTEGER NOT NULL, fate INTEGER NOT NULL, PRIMARY KEY (camera, clip_ms, start_ms)) WITHOUT ROWID",
             "CREATE INDEX %1.footage_by_fate ON footage (fate, end_ms) WHERE fate > 0",
             "INSERT OR IGNORE INTO %1.footage SELECT camera, start_ms, start_ms, end_ms, 0 FROM files WHERE kind = 2",
             "INSERT OR IGNORE INTO %1.states SELECT camera, start_ms, end_ms, 3, 1, 1, detail, 0 FROM events"
             " WHERE kind = 1",
             "INSERT OR IGNORE INTO %1.states SELECT camera, start_ms, end_ms, 1, 0, 0, '', 0 FROM events"
             " WHERE kind = 0",
         })
        index.run(QString(statement).arg(schema).toUtf8().constData());
}

void migrate(Database& index, qint64 fromVersion, const QString& dataFolder) {
    if (fromVersion == schemaVersion)
        return;
    index.transaction([&] {
        if (fromVersion < 1)
            createVersion1(index);
        if (fromVersion < 2)
            upgradeToVersion2(index);
        upgradeToVersion3(index, dataFolder);
        index.run(("PRAGMA user_version = " + std::to_string(schemaVersion)).c_str());
    });
}

} // namespace watchpost
