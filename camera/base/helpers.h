// The programs that Watchpost starts for work that may have to be killed.
#pragma once

#include <QString>

namespace watchpost {

/// Beside the binary, or where it is installed. Empty if it is in neither place.
[[nodiscard]] QString helperPath(const QString& name);

} // namespace watchpost
