// What a station asks its server about its copies. Calls block, and throw a `Fault` if the server cannot be asked.
#pragma once

#include "camera/offsite/comparison.h"

namespace watchpost {

/// `NotGiven` says that the server does not give the file out.
enum class FileStart : std::uint8_t { Right, Wrong, NotGiven };

/// Reads the first bytes of a copy, since the size alone would pass a file that has been overwritten.
[[nodiscard]] FileStart checkStartOf(const Copy& copy, Store& store, RemoteFolder& server);
/// Whether the server shows another file of ours, without which its word on this copy proves little.
[[nodiscard]] bool showsOtherFiles(const Copy& copy, Store& store, RemoteFolder& server);
[[nodiscard]] Seen lookFor(const Copy& copy, Store& store, RemoteFolder& server);
/// Whether the server has a file that only an uplink of that former id has sent, which proves that this is that
/// uplink's server.
[[nodiscard]] bool hasFilesOf(const QString& formerId, Store& store, RemoteFolder& server);

} // namespace watchpost
