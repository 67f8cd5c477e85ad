// What became of each second of a camera: the ledger's rows, and the spans that they add up to.
#pragma once

#include "camera/base/wall_clock.h"

#include <QJsonObject>

#include <vector>

namespace watchpost {

/// The values are stored.
enum class Coverage : std::uint8_t { Recorded, Idle, Off, Lost, Fault, NotRunning, Deleted };
inline constexpr std::size_t coverageStates = 7;

/// The kinds that Health counts. The values are stored.
enum class Trouble : std::uint8_t {
    None,
    Other,
    Stall,
    NoAnswer,
    Refusal,
    Login,
    Disconnect,
    BadVideo,
    MainStream,
    Disk,
    Starting,
    Shutdown,
    UncleanStop,
    Sleep,
    Unexplained,
};

struct CoverageSpan {
    WallTime from = 0;
    WallTime to = 0;
    Coverage state = Coverage::Idle;
    Trouble trouble = Trouble::None;
    /// Footage was wanted, or may have been, and there is none. On an idle row: the camera should record all of it.
    bool missed = false;
    QString reason;
    qint64 logEntry = 0; ///< Of the deadline that fired, if one did.

    bool operator==(const CoverageSpan&) const = default;
    [[nodiscard]] qint64 length() const { return to - from; }
    [[nodiscard]] bool isOutage() const {
        return state == Coverage::Lost || state == Coverage::Fault || state == Coverage::NotRunning;
    }
};

using CoverageSpans = std::vector<CoverageSpan>;

/// What the ledger holds for one camera, each list in order of its starts.
struct LedgerRows {
    CoverageSpans runs; ///< When the station ran. The trouble says how each run ended.
    CoverageSpans states;
    CoverageSpans deleted;
    CoverageSpans recorded;
};

/// A gap up to this long that nothing explains belongs to the outage beside it. Read this far beyond a range.
inline constexpr qint64 coverageMargin = 15'000;

/// What the camera and the station were doing, whatever was recorded. The spans touch, and fill the range.
[[nodiscard]] CoverageSpans conditionsOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present);
/// The same with the footage laid over it. A stall that lost nothing is then no longer seen.
[[nodiscard]] CoverageSpans coverageOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present);

[[nodiscard]] const char* nameOf(Coverage state);
/// Why a span has no footage, for any state.
[[nodiscard]] QString whyNoFootage(const CoverageSpan& span);
/// A line of `--report`.
[[nodiscard]] QJsonObject toJson(const CoverageSpan& span, const QString& camera);

} // namespace watchpost
