// Brings a station back from its backup. What the server sends is checked like any other input. Calls block and throw a
// `Fault`.
#pragma once

#include "camera/base/progress.h"
#include "camera/storage/store.h"

#include <stop_token>

namespace watchpost {

struct RestoreRequest {
    QString url; ///< An uplink's address, followed by the station's name.
    Access access;
    QString passphrase;
    QString region; ///< The region of an S3 bucket. If it is empty, the host's name or the server tells.
    Milliseconds pieceLimit = infoOf(Limit::Backup).standard;
};

struct Restored {
    Settings settings;
    QStringList remarks; ///< A sentence for each loss, and for each thing that must be set up again.
};

/// Takes all that is whole of what any station of that name has written. It fetches no footage.
Restored restoreStation(Store& store, const RestoreRequest& request, const Progress& progress,
                        const std::stop_token& stop);

} // namespace watchpost
