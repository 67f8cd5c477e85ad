// The ranges that retention must leave alone. They have a file of their own, so that they outlive a damaged index.
// Calls block and throw a `Fault`.
#pragma once

#include "camera/base/protected_range.h"
#include "camera/storage/store.h"

namespace watchpost::protection {

[[nodiscard]] std::vector<ProtectedRange> read(const QString& dataFolder);
/// Adds the range, or removes that of the same camera and times.
void set(Store& store, const ProtectedRange& range, bool isProtected);
[[nodiscard]] bool covers(const std::vector<ProtectedRange>& ranges, const StoredFile& file);

} // namespace watchpost::protection
