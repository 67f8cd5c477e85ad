// Makes room on a disk that is so full that the index cannot be opened, and so cannot say what to delete.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

/// Deletes a few of the oldest files, going by their names, and only while the disk is full. Protected and new files
/// are spared. Blocks, and throws a `Fault`.
void makeRoomForIndex(Store& store);

} // namespace watchpost
