// The configuration file, as the owner would write it by hand.
#pragma once

#include "tests/simulation/audit/truth.h"

#include <QString>

namespace watchpost::simulated {

inline constexpr const char* stationName = "Home";
inline constexpr const char* passphrase = "correct horse";

/// Writes the settings that hold at this time.
[[nodiscard]] QByteArray configText(const audit::Truth& truth, audit::Time time);
[[nodiscard]] QString nameOfCamera(const audit::Truth& truth, int camera, audit::Time time);

} // namespace watchpost::simulated
