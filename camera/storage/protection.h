// The ranges that retention must leave alone. They have a file of their own, so that they outlive a damaged index.
// Calls block and throw a `Fault`.
#pragma once

#include "camera/base/protected_range.h"
#include "camera/storage/store.h"

namespace watchpost::protection {

[[nodiscard]] std::vector<ProtectedRange> read(const QString& dataFolder);
/// Replaces them all. Hold the store's `deleting` meanwhile.
void save(const QString& dataFolder, const std::vector<ProtectedRange>& ranges);
/// Adds the range, or removes that of the same camera and times. It refuses one that would protect nothing, and the
/// removal of one that is not there.
void set(Store& store, const ProtectedRange& range, bool isProtected);
[[nodiscard]] bool covers(const std::vector<ProtectedRange>& ranges, const StoredFile& file);

} // namespace watchpost::protection
