// The tables of the index.
#pragma once

#include "camera/storage/database.h"

#include <optional>

namespace watchpost {

inline constexpr int schemaVersion = 4;

/// The folder to which a migration may move things. A copy of the index gets no path, since it must
/// leave the folder alone.
using DataFolderPath = std::optional<QString>;

/// Brings an empty or older index to `schemaVersion`, whole or not at all.
void migrate(Database& index, qint64 fromVersion, const DataFolderPath& folder);

} // namespace watchpost
