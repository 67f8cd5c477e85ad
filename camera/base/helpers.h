// The programs that Watchpost starts for work that may have to be killed.
#pragma once

#include <QString>

namespace watchpost {

/// Looks for the helper beside the binary, and where it is installed. The path is empty if it is in neither place.
[[nodiscard]] QString helperPath(const QString& name);

} // namespace watchpost
