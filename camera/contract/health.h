// How a station has done over a period.
#pragma once

#include "camera/model/coverage.h"
#include "camera/settings/retention_rules.h"

#include <array>
#include <optional>

namespace watchpost {

/// The outages of one kind.
struct OutageCause {
    /// Returns a text such as "14 stalls, the longest for 6.0 s, nothing lost".
    [[nodiscard]] QString sentence() const;

    OutageKind trouble = OutageKind::None;
    qint64 count = 0;
    qint64 longestMs = 0;
    qint64 missedMs = 0;
};

struct CameraHealth {
    /// The share of the time in which nothing was missed, out of the time in which the camera should have been watched.
    /// There is no value if there was no such time.
    [[nodiscard]] std::optional<double> uptime() const;

    QString name;
    /// The coverage with as much detail as a screen can show. An outage is widened before it is left out.
    CoverageSpans strip;
    std::array<qint64, coverageStates> stateMs{};
    qint64 missedMs = 0;
    std::vector<OutageCause> causes; ///< The worst cause comes first.
    qint64 bytes = 0;
    qint64 bytesPerDay = 0; ///< The rate is 0 until there is enough footage to tell.
};

struct UplinkHealth {
    QString name;
    qint64 files = 0;
    std::optional<WallTime> oldest;
    bool hasBackup = false;
    std::optional<WallTime> rehearsed; ///< When the uplink's backup was last read back whole.
    qint64 missing = 0;                ///< The number of files that the server had taken, and was last seen to lack.
    QStringList remarks;
};

struct Health {
    WallTime from = 0;
    WallTime to = 0;
    std::vector<CameraHealth> cameras;
    std::vector<UplinkHealth> uplinks;
    qint64 roomBytes = 0; ///< The room that recordings may take, including what they take now.
    std::optional<double> daysThatFit;
};

/// How much the cameras have lately recorded, in bytes a day.
struct StorageRates {
    struct OfCamera {
        QString id;
        qint64 everything = 0;
        qint64 events = 0;  ///< The part of `everything` in which something happened.
        qint64 objects = 0; ///< The part of `events` with an object.
        Milliseconds measuredFor{};

        /// Returns the room that the camera's footage takes under these terms.
        [[nodiscard]] double bytesUnder(const RetentionRules& rules) const;
    };

    /// Returns the part of `roomBytes` that the rules let recordings take.
    [[nodiscard]] qint64 roomUnder(const RetentionRules& rules) const;

    std::vector<OfCamera> cameras;
    qint64 roomBytes = 0; ///< The free space, plus the space that recordings take now.
};

/// Returns a state's name for the owner, such as "Recorded" or "Not running".
[[nodiscard]] QString inWords(Coverage state);

} // namespace watchpost
