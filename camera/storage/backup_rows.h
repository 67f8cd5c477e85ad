// The rows of the index that a piece of the backup holds: for each table, a list of lists. Calls block and throw a
// `Fault`.
#pragma once

#include "camera/base/range_set.h"
#include "camera/storage/ledger.h"

#include <QJsonObject>

namespace watchpost::backupRows {

/// How rows come into an index.
struct Arrival {
    /// The copies on `oldUplink` are entered under `newUplink`.
    QString oldUplink;
    QString newUplink;
    ledger::Fate fateOfLocalFootage = ledger::Fate::LeftBehind;
    /// Later pieces cover these times, so a copy that those pieces do not name has been deleted since.
    RangeSet<TimeRange> superseded;
};

/// Reads all rows that the ledger needs for the range, through a connection of its own. An event and a visit belong to
/// their end, and a clip and a copy to their start. The rows come in one or more parts of about `bytesPerPart`.
[[nodiscard]] std::vector<QJsonObject> read(const QString& dataFolder, TimeRange range, qsizetype bytesPerPart);

/// Throws for any row that this Watchpost could not have written.
void check(const QJsonObject& rows);

/// Adds only the rows that the index does not know yet, so merge the newest piece first.
void merge(Store& store, const QJsonObject& rows, const Arrival& arrival);

/// Takes out of the outbox the files that their uplink is known to have.
void dropNeedlessUploads(Store& store);

} // namespace watchpost::backupRows
