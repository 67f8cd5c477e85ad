// Settings as another machine may see and change them. Logins and the paths of URLs, where vendors put passwords too,
// are replaced by marks, and a mark that comes back unchanged stands for what is stored.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

enum class Rights : std::uint8_t {
    Read,
    Change,
    Own, ///< The rights of the user who runs the station, on its machine. This user may name files there.
};

WATCHPOST_WORDS(Rights, read, change, own);

/// Who has sent an edit, and to which station.
struct Caller {
    const Settings& stored;
    Rights rights = Rights::Read;
    QString downloadedModel; ///< The one file that any caller may name.
    QString peer;            ///< The caller's address, if the caller is on the network.
};

[[nodiscard]] Settings masked(Settings settings, Rights rights);
/// Returns the settings for an unencrypted backup. An address that had a path ends in the mark, and the API is off.
[[nodiscard]] Settings withoutLogins(Settings settings);

/// These functions put back what the marks stand for. They throw a `Fault` for an edit that is not valid, that names a
/// file, a device or a variable of the station's machine, or that would send a stored password to a new address.
[[nodiscard]] Settings unmasked(Settings edited, const Caller& caller);
[[nodiscard]] CameraSettings unmasked(CameraSettings edited, const Caller& caller);
[[nodiscard]] UplinkSettings unmasked(UplinkSettings edited, const Caller& caller);
[[nodiscard]] AlertSettings unmasked(AlertSettings edited, const Caller& caller);
[[nodiscard]] QString unmaskedHeartbeat(QString url, const Caller& caller);
[[nodiscard]] QString unmaskedModel(QString path, const Caller& caller);

/// Returns the name to log as the author of a change. Only the station's own user is taken at their word.
[[nodiscard]] QString authorOf(QString claimed, const Caller& caller);

} // namespace watchpost
