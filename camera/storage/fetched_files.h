// The folder that holds files which were fetched from uplinks. All of them can be fetched again, so they give way to
// anything else. Any thread or process may call; calls block.
#pragma once

#include <QString>

namespace watchpost::fetchedFiles {

/// The limit is less than half of the usual `min_free_gb`, which is the room that the folder borrows.
inline constexpr qint64 mostBytes = 400'000'000;

/// Returns where a file of the data folder is once it has been fetched. This call never blocks.
[[nodiscard]] QString pathOf(const QString& dataFolder, const QString& pathInFolder);
[[nodiscard]] qint64 bytesIn(const QString& dataFolder);
/// Deletes the oldest fetched files until no more than `bytes` are left.
void trimTo(const QString& dataFolder, qint64 bytes);

} // namespace watchpost::fetchedFiles
