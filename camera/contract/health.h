// How a station has done over a period.
#pragma once

#include "camera/model/coverage.h"

#include <array>
#include <optional>

namespace watchpost {

/// The outages of one kind.
struct OutageCause {
    /// "14 stalls, the longest for 6.0 s, nothing lost".
    [[nodiscard]] QString sentence() const;

    OutageKind trouble = OutageKind::None;
    qint64 count = 0;
    qint64 longestMs = 0;
    qint64 missedMs = 0;
};

struct CameraHealth {
    /// The share of the time that it should have been watched in which nothing was missed. Empty if there was none.
    [[nodiscard]] std::optional<double> uptime() const;

    QString name;
    /// The coverage with as much detail as a screen can show. An outage is widened before it is left out.
    CoverageSpans strip;
    std::array<qint64, coverageStates> stateMs{};
    qint64 missedMs = 0;
    std::vector<OutageCause> causes; ///< The worst first.
    qint64 bytes = 0;
    qint64 bytesPerDay = 0; ///< 0 until there is enough to tell.
};

struct UplinkHealth {
    QString name;
    qint64 files = 0;
    std::optional<WallTime> oldest;
    bool hasBackup = false;
    std::optional<WallTime> rehearsed; ///< When its backup was last read back whole.
    qint64 missing = 0;                ///< Files that it had taken, and was last seen to lack.
    QStringList remarks;
};

struct Health {
    WallTime from = 0;
    WallTime to = 0;
    std::vector<CameraHealth> cameras;
    std::vector<UplinkHealth> uplinks;
    qint64 roomBytes = 0; ///< What recordings may take, with what they have.
    std::optional<double> daysThatFit;
};

/// How much the cameras have lately recorded, in bytes a day.
struct StorageRates {
    struct OfCamera {
        QString id;
        qint64 everything = 0;
        qint64 events = 0;  ///< The part of that in which something happened.
        qint64 objects = 0; ///< The part of that with an object.
    };

    std::vector<OfCamera> cameras;
    qint64 roomBytes = 0; ///< What is free, and what recordings take now.
};

/// "Recorded", "Not running" and so on.
[[nodiscard]] QString inWords(Coverage state);

} // namespace watchpost
