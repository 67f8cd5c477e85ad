#pragma once

#include <QString>

namespace watchpost {

/// Such as "0.2.0".
[[nodiscard]] QString productVersion();

} // namespace watchpost
