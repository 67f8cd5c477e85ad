// Makes the index agree with the files, after a crash or disk trouble. Blocks.
#pragma once

#include "camera/storage/store.h"

#include <stop_token>

namespace watchpost {

struct Reconciled {
    std::vector<StoredFile> recovered;
    qint64 vanished = 0;
};

/// The ids turn a folder back into the camera that it is for.
Reconciled reconcile(Store& store, const QStringList& cameraIds, const std::stop_token& stop);

void removeIfEmpty(const QString& path);

} // namespace watchpost
