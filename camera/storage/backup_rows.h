// The rows of the index that a piece of the backup holds: for each table, a list of lists. Calls block and throw a
// `Fault`.
#pragma once

#include "camera/storage/store.h"

#include <QJsonObject>

namespace watchpost::backupRows {

/// Reads through a connection of its own. A row belongs to the time at which it ends, so that only the newest piece
/// changes while it grows. A clip and a copy belong to their start.
[[nodiscard]] QJsonObject read(const QString& dataFolder, TimeRange range);
/// Throws for anything that this Watchpost could not have written. `name` is the piece's.
void check(const QJsonObject& rows, const QString& name);
/// No footage is taken to be here. The copies on the uplink that was called `oldName` get the new one.
void restore(Store& store, const QJsonObject& rows, const QString& oldName, const QString& newName);

} // namespace watchpost::backupRows
