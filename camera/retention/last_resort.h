// For a disk that is so full that the index cannot be opened, and so cannot say what to delete.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

/// Deletes the few oldest files by their names, none that is protected or new, and only while the disk is full.
/// Blocks, and throws a `Fault`.
void makeRoomForIndex(Store& store);

} // namespace watchpost
