// Where retention's memory is kept. Calls block and throw a `Fault`.
#pragma once

#include "camera/retention/state.h"
#include "camera/storage/database.h"

namespace watchpost {

/// A folder with no retention.json has no agreed rules.
[[nodiscard]] AgreedRules readAgreedRules(const QString& dataFolder);
void saveAgreedRules(const QString& dataFolder, const AgreedRules& rules);

[[nodiscard]] RetentionState readRetentionState(Database& index);
void saveRetentionState(Database& index, const RetentionState& state);

} // namespace watchpost
