// Settings as another machine may see and change them. Logins and the paths of URLs, where vendors put passwords too,
// are replaced by marks, and a mark that comes back unchanged stands for what is stored.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

enum class Rights : std::uint8_t {
    Read,
    Change,
    Own, ///< Of the user who runs the station, on its machine. They may name its files.
};

[[nodiscard]] Settings masked(Settings settings, Rights rights);

/// These put back what the marks stand for. They throw a `Fault` for what would name a file, a device or a variable of
/// the station's machine, or send a stored password to a new address. `allowedModel` is the one file that may be named.
[[nodiscard]] Settings unmasked(Settings edited, const Settings& stored, Rights rights, const QString& allowedModel);
[[nodiscard]] CameraSettings unmasked(CameraSettings edited, const Settings& stored, Rights rights);
[[nodiscard]] UplinkSettings unmasked(UplinkSettings edited, const Settings& stored, Rights rights);
[[nodiscard]] AlertSettings unmasked(AlertSettings edited, const Settings& stored, Rights rights);
[[nodiscard]] QString unmaskedHeartbeat(const QString& url, const Settings& stored);

/// Throws a `Fault` unless those rights allow naming that model.
void requireAllowedModel(const QString& path, const Settings& stored, Rights rights, const QString& allowedModel);

} // namespace watchpost
