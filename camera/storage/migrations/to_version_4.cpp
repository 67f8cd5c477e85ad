// Adds the state of version 2 of the backup, absences and versions of copies, unfinished deletions, a second copy
// of the protected ranges, the audit trail, logins, seen cards, the traits of visits, and the mark of an event that the
// model could not look at. Older events need no mark, since nothing vouches that a model was on duty for them.
#include "camera/storage/migrations/steps.h"

#include "camera/base/wall_clock.h"

namespace watchpost::migrations {

void toVersion4(Database& index, const DataFolderPath& /*folder*/) {
    index.runScript(R"sql(
ALTER TABLE uplinks ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN is_unidentified INTEGER NOT NULL DEFAULT 0;
DROP TRIGGER finding_added;
DROP TRIGGER part_removed;
CREATE TABLE copy_versions (copy INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE ON UPDATE CASCADE,
    version TEXT NOT NULL, PRIMARY KEY (copy, version)) WITHOUT ROWID;
CREATE TABLE absent_copies (copy INTEGER PRIMARY KEY REFERENCES copies ON DELETE CASCADE ON UPDATE CASCADE,
    uplink TEXT NOT NULL, since_ms INTEGER NOT NULL, due_ms INTEGER NOT NULL, times INTEGER NOT NULL,
    is_expected INTEGER NOT NULL);
CREATE INDEX absent_copies_by_due ON absent_copies (uplink, due_ms);
CREATE INDEX unexpected_absences ON absent_copies (uplink, since_ms) WHERE NOT is_expected;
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
CREATE TABLE deletions (path TEXT PRIMARY KEY, fate INTEGER NOT NULL);
CREATE TABLE cut_pieces (path TEXT PRIMARY KEY, clip TEXT NOT NULL);
CREATE TABLE protected_ranges (camera TEXT NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    note TEXT NOT NULL);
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
CREATE TABLE seen_cards (user TEXT NOT NULL, mark TEXT NOT NULL, camera TEXT NOT NULL, PRIMARY KEY (user, mark, camera))
    WITHOUT ROWID;
CREATE TABLE visit_traits (start_ms INTEGER NOT NULL, camera TEXT NOT NULL, track INTEGER NOT NULL, end_ms INTEGER NOT NULL,
    label TEXT, upper TEXT, lower TEXT, signature TEXT, PRIMARY KEY (start_ms, camera, track)) WITHOUT ROWID;
CREATE INDEX traits_without_signature ON visit_traits (start_ms, upper, lower, label, end_ms);
CREATE TRIGGER visit_traits_added AFTER INSERT ON visits WHEN json_valid(new.visit) BEGIN
    INSERT INTO visit_traits VALUES (new.start_ms, new.camera, new.track, new.end_ms, new.visit ->> '$.label',
        coalesce(new.visit ->> '$.colours.upper', new.visit ->> '$.colours.body'), new.visit ->> '$.colours.lower',
        new.visit ->> '$.signature'); END;
CREATE TRIGGER visit_traits_removed AFTER DELETE ON visits BEGIN
    DELETE FROM visit_traits WHERE (start_ms, camera, track) = (old.start_ms, old.camera, old.track); END;
INSERT INTO visit_traits (start_ms, camera, track, end_ms, label)
    SELECT start_ms, camera, track, end_ms, visit ->> '$.label' FROM visits WHERE json_valid(visit);
-- State 1 meant that a copy had been sent again. Those of state 5 were missing, and are asked for once more.
UPDATE copies SET state = 0 WHERE uplink IN (SELECT name FROM uplinks) AND state IN (1, 5);
CREATE TRIGGER finding_added AFTER INSERT ON findings BEGIN INSERT INTO changes VALUES (new.start_ms), (new.end_ms); END;
CREATE TRIGGER finding_changed AFTER UPDATE ON findings BEGIN INSERT INTO changes VALUES (old.end_ms); END;
CREATE TRIGGER footage_changed AFTER UPDATE ON footage BEGIN INSERT INTO changes VALUES (new.clip_ms); END;
CREATE TRIGGER copy_changed AFTER UPDATE ON copies
    WHEN (old.state = 5) != (new.state = 5) OR old.uplink != new.uplink OR old.bytes != new.bytes
    BEGIN INSERT INTO changes VALUES (new.start_ms); END;
CREATE TRIGGER copy_removed AFTER DELETE ON copies BEGIN INSERT INTO changes VALUES (old.start_ms); END;
)sql");
    // The index holds all rows of its own generations of backup 1, and the rows that it had restored
    // from other generations.
    constexpr qint64 forGood = qint64{1} << 46;
    for (const QVariantList& row : index.run("SELECT place, generation, includes FROM backups")) {
        const QString place = row[0].toString() + '/';
        for (const QString& included : row[2].toString().split(' ', Qt::SkipEmptyParts))
            index.run("INSERT OR IGNORE INTO predecessors VALUES (?, ?, 1)", {place + included, wallTimeNow()});
        index.run("INSERT OR REPLACE INTO predecessors VALUES (?, ?, 1)", {place + row[1].toString(), forGood});
    }
    index.run("DROP TABLE backups");
}

} // namespace watchpost::migrations
