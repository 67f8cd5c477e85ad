// Checks that stored files still hold what the ledger says. Calls block and throw a `Fault`.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

/// Sets a clip's end and holes from the frames in its file. Returns whether the file has any frames.
bool measureClip(const QString& path, StoredFile& clip);

/// Looks at a small, fixed number of files in each round, however large the archive is: the files that a reader has
/// found fault with, the newest files, and the next few of all others in turn.
class FileCheck {
public:
    /// Returns how many files had gone, or had lost footage.
    qint64 nextRound(Store& store);

private:
    std::atomic<qint64> lastId_ = -1;
};

} // namespace watchpost
