// Makes the index agree with the files, after a crash or disk trouble. Calls block.
#pragma once

#include "camera/storage/store.h"

#include <stop_token>

namespace watchpost {

struct Reconciled {
    std::vector<StoredFile> recovered;
    qint64 vanished = 0;
};

/// `cameraIds` serve to turn a folder's name back into the id of its camera.
Reconciled reconcile(Store& store, const QStringList& cameraIds, const std::stop_token& stop);

void removeIfEmpty(const QString& path);

} // namespace watchpost
