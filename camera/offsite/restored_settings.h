// Makes a station's settings from what its backups hold.
#pragma once

#include "camera/offsite/backup_search.h"

namespace watchpost {

struct RestoredSettings {
    Settings settings;
    QString uplink; ///< The id of the uplink that the station was restored from.
    std::vector<ProtectedRange> protectedRanges;
    QStringList remarks; ///< A sentence for each thing that must be set up again.
};

/// The backups come in the order in which they are believed. `source` has the address and the login that worked, and
/// `station` the name to use if no settings are left.
[[nodiscard]] RestoredSettings settingsFrom(const std::vector<const FoundBackup*>& backups,
                                            const UplinkSettings& source, const QString& station);

} // namespace watchpost
