// Deletes old files, and only those in the index. Blocks.
#pragma once

#include "camera/settings/settings.h"
#include "camera/storage/store.h"

namespace watchpost {

struct DiskUse {
    qint64 ours = 0;
    qint64 free = 0;
};

struct Swept {
    DiskUse use;
    std::vector<StoredFile> unsent; ///< Deleted though an uplink still wanted them.
    QString trouble;
    Milliseconds ageRuleWaits{}; ///< For how much longer earlier runs' files are not deleted for their age.
    bool more = false;           ///< There is more to delete than one call does.
};

/// Files go in the order that they were made, and age by the archive's clock. Age alone never deletes a file that
/// waits for an uplink; lack of space does, after all others. Nothing deletes a protected one.
Swept sweep(Store& store, const StorageSettings& limits, qint64 freeBytes,
            const std::vector<CameraSettings>& cameras = {});

} // namespace watchpost
