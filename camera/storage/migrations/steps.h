// The steps from each version of the index to the next, a file for each. A released step is never edited.
#pragma once

#include "camera/storage/schema.h"

#include <array>

namespace watchpost::migrations {

void toVersion2(Database& index, const DataFolderPath& folder);
void toVersion3(Database& index, const DataFolderPath& folder);
void toVersion4(Database& index, const DataFolderPath& folder);

/// The first step starts from version 1.
inline constexpr std::array steps{toVersion2, toVersion3, toVersion4};
static_assert(steps.size() + 1 == schemaVersion);

} // namespace watchpost::migrations
