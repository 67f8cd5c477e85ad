// The log in forms that other programs read.
#pragma once

#include "camera/contract/log_entry.h"

namespace watchpost {

[[nodiscard]] QByteArray logAsCsv(const std::vector<LogEntry>& entries);
[[nodiscard]] QByteArray logAsJsonLines(const std::vector<LogEntry>& entries);
/// Returns the log in Chrome's trace format, which Perfetto opens. Each task has a track, with its scopes nested.
[[nodiscard]] QByteArray logAsTrace(const std::vector<LogEntry>& entries);

} // namespace watchpost
