// The rows of the index that a piece of the backup holds: for each table, a list of lists. Calls block and throw a
// `Fault`.
#pragma once

#include "camera/base/range_set.h"
#include "camera/storage/ledger.h"

#include <QJsonObject>

namespace watchpost::backupRows {

/// How rows come into an index.
struct Arrival {
    /// The copies on the uplink that had the first id get the second.
    QString oldUplink;
    QString newUplink;
    ledger::Fate fateOfLocalFootage = ledger::Fate::LeftBehind;
    /// Later pieces have told of these times, so a copy that they do not name has been deleted since.
    RangeSet<TimeRange> superseded;
};

/// All that the ledger needs for the range, read through a connection of its own. An event and a visit belong to their
/// end, and a clip and a copy to their start. The rows come in parts of about `bytesPerPart`, and in at least one.
[[nodiscard]] std::vector<QJsonObject> read(const QString& dataFolder, TimeRange range, qsizetype bytesPerPart);

/// Throws for anything that this Watchpost could not have written.
void check(const QJsonObject& rows);

/// Adds what the index does not know yet, so give it the newest piece first.
void merge(Store& store, const QJsonObject& rows, const Arrival& arrival);

/// Takes out of the outbox the files that their uplink is known to have.
void dropNeedlessUploads(Store& store);

} // namespace watchpost::backupRows
