#include "camera/storage/schema.h"

#include "camera/storage/migrations/steps.h"

#include <span>

namespace watchpost {
namespace {

/// The schema of a new index. A test checks that the migrations arrive at the same schema.
constexpr const char* freshSchema = R"sql(
-- `kind` is a FileKind, and `tier` a Tier.
-- end_ms + skew_ms is when the file was finished by the archive's clock, and found_ms when it
-- turned up, if we did not record it. `waiting` says that it is in the outbox of an uplink in `routes`.
CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, camera TEXT NOT NULL,
    kind INTEGER NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, bytes INTEGER NOT NULL,
    skew_ms INTEGER NOT NULL DEFAULT 0, waiting INTEGER NOT NULL DEFAULT 0, found_ms INTEGER NOT NULL DEFAULT 0,
    tier INTEGER NOT NULL DEFAULT 0);
CREATE INDEX files_by_time ON files (start_ms);
CREATE INDEX files_by_age ON files (waiting, end_ms + skew_ms);
CREATE INDEX files_by_camera ON files (camera, waiting, tier, end_ms + skew_ms);

-- Uploading. Rows name an uplink by its id, and `label` is what the owner calls it.
-- `routes` lists the uplinks that are configured, and `announced` the cameras that have topics on a broker.
CREATE TABLE uplinks (name TEXT PRIMARY KEY, url_hash TEXT NOT NULL, label TEXT NOT NULL DEFAULT '');
CREATE TABLE routes (uplink TEXT PRIMARY KEY);
CREATE TABLE outbox (file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE, uplink TEXT NOT NULL,
    rank INTEGER NOT NULL, parked TEXT NOT NULL DEFAULT '', PRIMARY KEY (file, uplink));
CREATE INDEX outbox_in_order ON outbox (uplink, parked, rank, file);
CREATE TABLE announced (id INTEGER PRIMARY KEY, camera TEXT NOT NULL UNIQUE);

-- The ledger. `ending` and `trouble` are an OutageKind, `state` a Coverage, `fate` a ledger::Fate, and `kind` a
-- Finding::Kind. `footage` has a row for each part of a clip without a hole, which stays when the clip is deleted.
CREATE TABLE runs (id INTEGER PRIMARY KEY, start_ms INTEGER NOT NULL UNIQUE, end_ms INTEGER NOT NULL,
    ending INTEGER NOT NULL);
CREATE TABLE states (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, state INTEGER NOT NULL,
    trouble INTEGER NOT NULL, missed INTEGER NOT NULL, reason TEXT NOT NULL, log_entry INTEGER NOT NULL,
    PRIMARY KEY (camera, start_ms)) WITHOUT ROWID;
CREATE INDEX states_by_end ON states (end_ms);
CREATE TABLE footage (camera TEXT NOT NULL, clip_ms INTEGER NOT NULL, start_ms INTEGER NOT NULL,
    end_ms INTEGER NOT NULL, fate INTEGER NOT NULL, PRIMARY KEY (camera, clip_ms, start_ms)) WITHOUT ROWID;
CREATE INDEX footage_by_fate ON footage (fate, end_ms) WHERE fate > 0;
CREATE TABLE findings (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, kind INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    reason TEXT NOT NULL, PRIMARY KEY (camera, start_ms, kind)) WITHOUT ROWID;
CREATE INDEX findings_by_end ON findings (end_ms);

-- Motion, whose `kind` is 0. `detail` has its labels, and `grid` its MotionGrid.
CREATE TABLE events (id INTEGER PRIMARY KEY, camera TEXT NOT NULL, kind INTEGER NOT NULL, start_ms INTEGER NOT NULL,
    end_ms INTEGER NOT NULL, detail TEXT NOT NULL, grid TEXT NOT NULL DEFAULT '',
    near_miss TEXT NOT NULL DEFAULT '',
    raised_by TEXT NOT NULL DEFAULT '', is_unidentified INTEGER NOT NULL DEFAULT 0, UNIQUE (camera, kind, start_ms));
CREATE INDEX events_by_end ON events (end_ms);
-- What each alert did about a camera's activity.
CREATE TABLE alerted (camera TEXT NOT NULL, time_ms INTEGER NOT NULL, alert TEXT NOT NULL, outcome TEXT NOT NULL,
    PRIMARY KEY (camera, time_ms, alert)) WITHOUT ROWID;
CREATE INDEX alerted_by_time ON alerted (time_ms);
-- `visit` is a Visit as JSON.
CREATE TABLE visits (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, track INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    visit TEXT NOT NULL, UNIQUE (camera, start_ms, track));
CREATE INDEX visits_by_end ON visits (end_ms);
-- A search reads these short copies of the visits. `upper` is also the colour of a vehicle.
CREATE TABLE visit_traits (start_ms INTEGER NOT NULL, camera TEXT NOT NULL, track INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    label TEXT, upper TEXT, lower TEXT, signature TEXT, PRIMARY KEY (start_ms, camera, track)) WITHOUT ROWID;
CREATE INDEX traits_without_signature ON visit_traits (start_ms, upper, lower, label, end_ms);
CREATE TRIGGER visit_traits_added AFTER INSERT ON visits WHEN json_valid(new.visit) BEGIN
    INSERT INTO visit_traits VALUES (new.start_ms, new.camera, new.track, new.end_ms, new.visit ->> '$.label',
        coalesce(new.visit ->> '$.colours.upper', new.visit ->> '$.colours.body'), new.visit ->> '$.colours.lower',
        new.visit ->> '$.signature'); END;
CREATE TRIGGER visit_traits_removed AFTER DELETE ON visits BEGIN
    DELETE FROM visit_traits WHERE (start_ms, camera, track) = (old.start_ms, old.camera, old.track); END;

-- What uplinks have. A row outlives the local file. `state` is a Copy::State, and `folder` the station's on the server.
CREATE TABLE copies (id INTEGER PRIMARY KEY, uplink TEXT NOT NULL, folder TEXT NOT NULL, path TEXT NOT NULL,
    camera TEXT NOT NULL, kind INTEGER NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    bytes INTEGER NOT NULL, made_ms INTEGER NOT NULL, found_ms INTEGER NOT NULL, state INTEGER NOT NULL,
    UNIQUE (path, uplink));
CREATE INDEX copies_by_time ON copies (start_ms);
CREATE INDEX copies_by_camera ON copies (camera, kind, start_ms);
CREATE INDEX copies_by_age ON copies (uplink, made_ms) WHERE state < 3;
CREATE INDEX copies_by_state ON copies (uplink, state);
CREATE INDEX live_parts ON copies (uplink) WHERE kind = 3;
-- The versions that a bucket has made of a copy, and the copies that a server was seen to lack. Times are the archive's.
CREATE TABLE copy_versions (copy INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE ON UPDATE CASCADE,
    version TEXT NOT NULL, PRIMARY KEY (copy, version)) WITHOUT ROWID;
CREATE TABLE absent_copies (copy INTEGER PRIMARY KEY REFERENCES copies ON DELETE CASCADE ON UPDATE CASCADE,
    uplink TEXT NOT NULL, since_ms INTEGER NOT NULL, due_ms INTEGER NOT NULL, times INTEGER NOT NULL,
    is_expected INTEGER NOT NULL);
CREATE INDEX absent_copies_by_due ON absent_copies (uplink, due_ms);
CREATE INDEX unexpected_absences ON absent_copies (uplink, since_ms) WHERE NOT is_expected;

-- The backup; backup_state.h explains these tables. An hour gets the next `serial` when it changes.
CREATE TABLE backup_writer (id INTEGER PRIMARY KEY, writer TEXT NOT NULL, key_check TEXT NOT NULL, home TEXT NOT NULL,
    folder TEXT NOT NULL, sequence INTEGER NOT NULL);
CREATE TABLE predecessors (writer TEXT PRIMARY KEY, until_ms INTEGER NOT NULL, is_whole INTEGER NOT NULL);
CREATE TABLE backup_pieces (id INTEGER PRIMARY KEY, uplink TEXT NOT NULL, writer TEXT NOT NULL, path TEXT NOT NULL,
    kind INTEGER NOT NULL, number INTEGER NOT NULL, revision INTEGER NOT NULL, sequence INTEGER NOT NULL,
    version TEXT NOT NULL, is_plain INTEGER NOT NULL, obsolete_since INTEGER NOT NULL);
CREATE INDEX backup_pieces_by_number ON backup_pieces (uplink, writer, kind, obsolete_since, number);
CREATE INDEX backup_pieces_in_order ON backup_pieces (uplink, writer, kind, obsolete_since, sequence);
CREATE INDEX obsolete_pieces ON backup_pieces (uplink, obsolete_since) WHERE obsolete_since > 0;
CREATE TABLE rehearsals (uplink TEXT PRIMARY KEY, settings_hash TEXT NOT NULL, tried_ms INTEGER NOT NULL,
    worked_ms INTEGER NOT NULL, remarks TEXT NOT NULL);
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
CREATE TRIGGER event_added AFTER INSERT ON events BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER event_changed AFTER UPDATE ON events BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER visit_added AFTER INSERT ON visits BEGIN INSERT INTO changes VALUES (new.end_ms); END;
CREATE TRIGGER alerted_added AFTER INSERT ON alerted BEGIN INSERT INTO changes VALUES (new.time_ms); END;
CREATE TRIGGER footage_added AFTER INSERT ON footage BEGIN INSERT INTO changes VALUES (new.clip_ms); END;
CREATE TRIGGER copy_added AFTER INSERT ON copies BEGIN INSERT INTO changes VALUES (new.start_ms); END;
CREATE TRIGGER finding_added AFTER INSERT ON findings BEGIN INSERT INTO changes VALUES (new.start_ms), (new.end_ms); END;
CREATE TRIGGER finding_changed AFTER UPDATE ON findings BEGIN INSERT INTO changes VALUES (old.end_ms); END;
CREATE TRIGGER footage_changed AFTER UPDATE ON footage BEGIN INSERT INTO changes VALUES (new.clip_ms); END;
CREATE TRIGGER copy_changed AFTER UPDATE ON copies
    WHEN (old.state = 5) != (new.state = 5) OR old.uplink != new.uplink OR old.bytes != new.bytes
    BEGIN INSERT INTO changes VALUES (new.start_ms); END;
CREATE TRIGGER copy_removed AFTER DELETE ON copies BEGIN INSERT INTO changes VALUES (old.start_ms); END;

-- The audit trail, whose rows are AuditEntry values, and the browsers that are logged in.
CREATE TABLE audit (id INTEGER NOT NULL, user TEXT NOT NULL, action TEXT NOT NULL, camera TEXT NOT NULL,
    detail TEXT NOT NULL, camera_name TEXT NOT NULL, address TEXT NOT NULL, failed INTEGER NOT NULL,
    time_ms INTEGER NOT NULL, last_ms INTEGER NOT NULL, repeats INTEGER NOT NULL, from_ms INTEGER NOT NULL,
    to_ms INTEGER NOT NULL, UNIQUE (id, user, action, camera, detail));
CREATE INDEX audit_by_end ON audit (last_ms);
CREATE INDEX failed_logins ON audit (id) WHERE failed;
CREATE TRIGGER audit_added AFTER INSERT ON audit BEGIN INSERT INTO changes VALUES (new.last_ms); END;
CREATE TRIGGER audit_extended AFTER UPDATE ON audit BEGIN INSERT INTO changes VALUES (new.last_ms); END;
CREATE TABLE logins (token_hash TEXT PRIMARY KEY, password_check TEXT NOT NULL, id INTEGER NOT NULL, user TEXT NOT NULL,
    name TEXT NOT NULL, address TEXT NOT NULL, since_ms INTEGER NOT NULL, used_ms INTEGER NOT NULL);
-- The cards of Review that each user has seen. A mark begins with its card's time.
CREATE TABLE seen_cards (user TEXT NOT NULL, mark TEXT NOT NULL, camera TEXT NOT NULL, PRIMARY KEY (user, mark, camera))
    WITHOUT ROWID;

-- Work on files that a crash must not leave half done: why a file is about to go, and the pieces of a clip being cut.
CREATE TABLE deletions (path TEXT PRIMARY KEY, fate INTEGER NOT NULL);
CREATE TABLE cut_pieces (path TEXT PRIMARY KEY, clip TEXT NOT NULL);
-- A second copy of protected.json.
CREATE TABLE protected_ranges (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    note TEXT NOT NULL);

-- These hold JSON: the log, the lengths of waits, what each alert has yet to send, and the notice of a held deletion.
CREATE TABLE cancellations (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE waits (day INTEGER NOT NULL, owner TEXT NOT NULL, deadline TEXT NOT NULL, record TEXT NOT NULL,
    PRIMARY KEY (day, owner, deadline));
CREATE TABLE alerts (name TEXT PRIMARY KEY, url_hash TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE retention (id INTEGER PRIMARY KEY, state TEXT NOT NULL);

-- The LogPicture of an entry of the log, as JSON that qCompress has packed, in base64.
CREATE TABLE pictures (id INTEGER PRIMARY KEY, entry INTEGER NOT NULL UNIQUE, picture TEXT NOT NULL);

-- The ArchiveClock.
CREATE TABLE clock (id INTEGER PRIMARY KEY, wall_ms INTEGER NOT NULL, archive_ms INTEGER NOT NULL,
    wait_ms INTEGER NOT NULL, set_back_ms INTEGER NOT NULL);
CREATE TABLE absences (id INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, length_ms INTEGER NOT NULL,
    noted_ms INTEGER NOT NULL);

-- Triggers keep these totals and `files.waiting`, so that no round has to scan the archive.
CREATE TABLE camera_totals (camera TEXT PRIMARY KEY, bytes INTEGER NOT NULL);
CREATE TABLE backlog (uplink TEXT NOT NULL, parked INTEGER NOT NULL, files INTEGER NOT NULL,
    PRIMARY KEY (uplink, parked));
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    INSERT INTO camera_totals VALUES (new.camera, 1 * new.bytes) ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;
END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
    INSERT INTO camera_totals VALUES (old.camera, -1 * old.bytes) ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;
END;
CREATE TRIGGER queued AFTER INSERT ON outbox BEGIN
    INSERT INTO backlog VALUES (new.uplink, new.parked != '', 1) ON CONFLICT DO UPDATE SET files = files + excluded.files;
    UPDATE files SET waiting = EXISTS (SELECT 1 FROM outbox CROSS JOIN routes USING (uplink) WHERE file = files.id)
        WHERE id IN (new.file);
END;
CREATE TRIGGER unqueued AFTER DELETE ON outbox BEGIN
    INSERT INTO backlog VALUES (old.uplink, old.parked != '', -1) ON CONFLICT DO UPDATE SET files = files + excluded.files;
    UPDATE files SET waiting = EXISTS (SELECT 1 FROM outbox CROSS JOIN routes USING (uplink) WHERE file = files.id)
        WHERE id IN (old.file);
END;
CREATE TRIGGER requeued AFTER UPDATE OF uplink, parked ON outbox BEGIN
    INSERT INTO backlog VALUES (old.uplink, old.parked != '', -1) ON CONFLICT DO UPDATE SET files = files + excluded.files;
    INSERT INTO backlog VALUES (new.uplink, new.parked != '', 1) ON CONFLICT DO UPDATE SET files = files + excluded.files;
    UPDATE files SET waiting = EXISTS (SELECT 1 FROM outbox CROSS JOIN routes USING (uplink) WHERE file = files.id)
        WHERE id IN (new.file);
END;
CREATE TRIGGER route_added AFTER INSERT ON routes BEGIN
    UPDATE files SET waiting = EXISTS (SELECT 1 FROM outbox CROSS JOIN routes USING (uplink) WHERE file = files.id)
        WHERE id IN (SELECT file FROM outbox WHERE uplink = new.uplink);
END;
CREATE TRIGGER route_removed AFTER DELETE ON routes BEGIN
    UPDATE files SET waiting = EXISTS (SELECT 1 FROM outbox CROSS JOIN routes USING (uplink) WHERE file = files.id)
        WHERE id IN (SELECT file FROM outbox WHERE uplink = old.uplink);
END;
)sql";

} // namespace

void migrate(Database& index, qint64 fromVersion, const DataFolderPath& folder) {
    if (fromVersion == schemaVersion)
        return;
    index.transaction([&] {
        if (fromVersion < 1) {
            index.runScript(freshSchema);
        } else {
            for (const auto step : std::span(migrations::steps).subspan(fromVersion - 1))
                step(index, folder);
        }
        index.run(("PRAGMA user_version = " + std::to_string(schemaVersion)).c_str());
    });
}

} // namespace watchpost
