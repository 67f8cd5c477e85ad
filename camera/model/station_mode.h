// Whether the owner is at home, and for how long they want to be left in peace. The mode limits
// only alerts of activity.
#pragma once

#include "camera/base/fields.h"
#include "camera/base/wall_clock.h"

#include <QString>
#include <map>

namespace watchpost {

enum class Mode : std::uint8_t { Home, Away };
WATCHPOST_WORDS(Mode, home, away);

struct Quiet {
    static constexpr Duration longest = 30 * 24h;

    bool operator==(const Quiet&) const = default;

    QString cameraId; ///< An empty id means all cameras.
    WallTime until = 0;
};

struct StationMode {
    bool operator==(const StationMode&) const = default;

    [[nodiscard]] const QString& word() const { return wordsOf<Mode>().at(static_cast<int>(mode)); }

    /// Returns when the camera's quiet ends, or nothing if it is not quiet now. With no id, only a quiet
    /// of all cameras counts.
    [[nodiscard]] std::optional<WallTime> quietUntil(const QString& cameraId = {}) const {
        std::optional<WallTime> latest;
        for (const Quiet& one : quiets) {
            if ((one.cameraId.isEmpty() || one.cameraId == cameraId) && one.until > latest.value_or(wallTimeNow()))
                latest = one.until;
        }
        return latest;
    }

    /// The mode is away until the owner says otherwise, since an alert too many costs less than one too few.
    Mode mode = Mode::Away;
    std::vector<Quiet> quiets;
};

} // namespace watchpost
