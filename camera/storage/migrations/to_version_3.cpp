// Adds the ledger's findings, the log's pictures, visits and held deletions. Absences are listed apart from the clock,
// and the cameras' terms move to retention.json.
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
             // wait_ms is now what is left of a held deletion's notice, and `retention` has the rest of it.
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
}

} // namespace watchpost::migrations
