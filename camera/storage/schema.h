// The tables of the index, as the steps that lead from each version to the next. A released step is never edited.
#pragma once

#include "camera/storage/database.h"

namespace watchpost {

inline constexpr int schemaVersion = 2;

/// Brings an empty or older index to `schemaVersion`, whole or not at all.
void migrate(Database& index, qint64 fromVersion);

} // namespace watchpost
