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
};

struct Restored {
    Settings settings;
    QStringList remarks; ///< A sentence for each thing that must be set up again.
};

/// Fetches and checks the whole backup before it touches the index. It fetches no footage.
Restored restoreStation(Store& store, const RestoreRequest& request, const Progress& progress,
                        const std::stop_token& stop);

} // namespace watchpost
