#pragma once

#include <QString>

namespace watchpost {

/// Returns Watchpost's version, such as "0.2.0".
[[nodiscard]] QString productVersion();

} // namespace watchpost
