// The tables of the index, as the steps that lead from each version to the next. A released step is never edited.
#pragma once

#include "camera/storage/database.h"

namespace watchpost {

inline constexpr int schemaVersion = 3;

/// Makes the ledger's tables in "main" or "temp", and fills in what the files and events of version 1 show.
void deriveLedger(Database& index, const QString& schema);

/// Brings an empty or older index to `schemaVersion`, whole or not at all.
void migrate(Database& index, qint64 fromVersion, const QString& dataFolder);

} // namespace watchpost
