// The sockets that the API listens on. These calls block, and throw a `Fault`.
#pragma once

#include "camera/base/descriptor.h"
#include "camera/settings/settings.h"

namespace watchpost {

[[nodiscard]] Descriptor listenOnNetwork(const ApiSettings& api);
/// Listens on a socket in the data folder, which only this user can open. The caller must hold the folder's lock, since
/// an older socket is replaced.
[[nodiscard]] Descriptor listenInFolder(const QString& dataFolder);

} // namespace watchpost
