// `--analyse`: the live motion detector, over a file at full speed.
#pragma once

#include <QString>

namespace watchpost {

/// Prints a line of JSON for each frame. Throws `UsageError` if the file is no video.
void analyseVideo(const QString& path, const QString& model);

} // namespace watchpost
