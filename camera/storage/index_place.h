// Where a data folder's index is. SQLite's write-ahead log needs memory that processes share, which a network share
// cannot give, so the index of a folder on a share is kept on this machine. These calls block.
#pragma once

#include <QString>

namespace watchpost {

[[nodiscard]] QString indexPathOf(const QString& dataFolder);
[[nodiscard]] bool isOnNetworkShare(const QString& path);
/// Moves any index to the user's state folder, and leaves a note of where it is. Throws a `Fault`.
void keepIndexApart(const QString& dataFolder);

} // namespace watchpost
