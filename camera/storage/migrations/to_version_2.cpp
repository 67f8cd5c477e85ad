// Adds ages that a step of the clock cannot change, totals that spare each round a scan, the ledger, and the alerts.
#include "camera/storage/migrations/steps.h"

namespace watchpost::migrations {

namespace {

void addTrigger(Database& index, const QString& name, const QString& when, const QString& body) {
    index.run(QString("CREATE TRIGGER %1 AFTER %2 BEGIN %3 END").arg(name, when, body).toUtf8().constData());
}

void addLedger(Database& index) {
    // The ledger begins with what the files and events show. Files of kind 2 are clips. Events of kind 1 are outages,
    // which become lost (3) and missed. Events of kind 0 are motion, at which the camera was live (1).
    for (const char* statement : {
             ("CREATE TABLE runs (id INTEGER PRIMARY KEY, start_ms INTEGER NOT NULL UNIQUE, end_ms INTEGER NOT NULL,"
              " ending INTEGER NOT NULL)"),
             ("CREATE TABLE states (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,"
              " state INTEGER NOT NULL, trouble INTEGER NOT NULL, missed INTEGER NOT NULL, reason TEXT NOT NULL,"
              " log_entry INTEGER NOT NULL, PRIMARY KEY (camera, start_ms)) WITHOUT ROWID"),
             "CREATE INDEX states_by_end ON states (end_ms)",
             // `footage` has a row for each part of a clip that has no hole in it. The row stays when
             // the clip is deleted.
             ("CREATE TABLE footage (camera TEXT NOT NULL, clip_ms INTEGER NOT NULL, start_ms INTEGER NOT NULL,"
              " end_ms INTEGER NOT NULL, fate INTEGER NOT NULL, PRIMARY KEY (camera, clip_ms, start_ms)) WITHOUT "
              "ROWID"),
             "CREATE INDEX footage_by_fate ON footage (fate, end_ms) WHERE fate > 0",
             "INSERT OR IGNORE INTO footage SELECT camera, start_ms, start_ms, end_ms, 0 FROM files WHERE kind = 2",
             ("INSERT OR IGNORE INTO states SELECT camera, start_ms, end_ms, 3, 1, 1, detail, 0 FROM events"
              " WHERE kind = 1"),
             ("INSERT OR IGNORE INTO states SELECT camera, start_ms, end_ms, 1, 0, 0, '', 0 FROM events"
              " WHERE kind = 0"),
         })
        index.run(statement);
}

} // namespace

void toVersion2(Database& index, const DataFolderPath& /*folder*/) {
    for (const char* statement : {
             // end_ms + skew_ms is when a file was finished by the archive's clock.
             "ALTER TABLE files ADD COLUMN skew_ms INTEGER NOT NULL DEFAULT 0",
             // `waiting` says whether the file is in the outbox of an uplink in `routes`, which lists
             // the configured uplinks.
             "ALTER TABLE files ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0",
             "CREATE INDEX files_by_age ON files (waiting, end_ms + skew_ms)",
             "CREATE INDEX files_by_camera ON files (camera, waiting, end_ms + skew_ms)",
             "CREATE INDEX events_by_end ON events (end_ms)",
             // `detail` has an event's labels, and `grid` has its MotionGrid.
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
    addLedger(index);
    index.run("DELETE FROM events WHERE kind = 1"); // Outages belong to the ledger.
}

} // namespace watchpost::migrations
