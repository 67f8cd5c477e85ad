// The checks that need the index: the room, each backup's rehearsal, and protected footage.
#pragma once

#include "camera/contract/health.h"
#include "camera/model/check.h"
#include "camera/storage/backup_state.h"

namespace watchpost {

struct ArchiveFacts {
    /// `roomBytes` is the free space, plus the space that recordings take. This call blocks.
    [[nodiscard]] static ArchiveFacts read(const QString& dataFolder, const Settings& settings, qint64 roomBytes);

    StorageRates rates;
    std::map<QString, Rehearsal> rehearsals; ///< The key is the uplink's id.
    bool hasProtectedFootage = false;
    QString cameraWithUnsentFootage; ///< The id of a camera that has protected footage which no uplink has.
};

/// A room that has been too small must be large enough without a margin, so that the check does not flap.
[[nodiscard]] Check checkRoom(const Settings& settings, const StorageRates& rates, bool hasFailed);
[[nodiscard]] Check checkBackup(const UplinkSettings& uplink, const ArchiveFacts& facts);
[[nodiscard]] Check checkProtectedFootage(const Settings& settings, const ArchiveFacts& facts);

} // namespace watchpost
