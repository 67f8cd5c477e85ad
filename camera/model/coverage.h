// What became of each second of a camera: the ledger's rows, and the spans that they add up to.
#pragma once

#include "camera/base/range_set.h"
#include "camera/base/wall_clock.h"

#include <vector>

namespace watchpost {

/// The values are stored.
enum class Coverage : std::uint8_t { Recorded, Idle, Off, Lost, Fault, NotRunning, Deleted, Blind };
inline constexpr std::size_t coverageStates = 8;

/// The kinds of outage that Health counts. The values are stored.
enum class OutageKind : std::uint8_t {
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
    Computer, ///< This computer was overloaded, stood still, or lacked what a connection needs.
    Blind,
};

struct CoverageSpan {
    WallTime from = 0;
    WallTime to = 0;
    Coverage state = Coverage::Idle;
    OutageKind trouble = OutageKind::None;
    /// Footage was wanted, or may have been, and there is none. On an idle row of `states`, the flag means that each
    /// second needs footage or a finding, or else counts as a fault.
    bool missed = false;
    QString reason;
    qint64 logEntry = 0; ///< The log entry of the deadline that fired, if a deadline did.
    bool blind = false;  ///< The span is recorded, but the picture shows nothing.
    QString where;       ///< The uplink's name, if only an uplink has the footage.

    bool operator==(const CoverageSpan&) const = default;
    [[nodiscard]] qint64 length() const { return to - from; }
    [[nodiscard]] bool isOutage() const {
        return state == Coverage::Lost || state == Coverage::Fault || state == Coverage::NotRunning;
    }
};

using CoverageSpans = std::vector<CoverageSpan>;

/// Something that has been found out about a stretch of one camera's time.
struct Finding {
    /// The values are stored.
    enum class Kind : std::uint8_t {
        Judged,    ///< The detector has examined this time.
        Triggered, ///< There was a reason to record this time.
        Silent,    ///< No frame of this time has arrived.
        MainStreamSilent,
        StoodStill, ///< This computer did not run Watchpost.
        Blind,
        Dark, ///< The camera was blind, but the owner expects that.
        /// The detector has examined this time, on a camera that records always. Such time is never idle.
        JudgedWhileRecording,
        ModelOnDuty,   ///< Any motion in this time was given to a model.
        MaskingBehind, ///< This computer had no time to put the privacy mask on all frames.
    };

    Kind kind = Kind::Judged;
    Interval during;
    QString reason; ///< Only blindness and darkness have a reason.
};

struct StoredFinding {
    /// No row is longer than this, so that the rows of a range can be found by their starts.
    static constexpr qint64 longest = toMilliseconds(1h);

    /// Whether the finding says that its time was looked at, so that the lack of an event then means something.
    [[nodiscard]] bool vouchesForQuiet() const {
        using enum Finding::Kind;
        return kind == Judged || kind == JudgedWhileRecording || kind == ModelOnDuty;
    }

    Finding::Kind kind = Finding::Kind::Judged;
    TimeRange during;
    QString reason;
};

/// What the ledger holds for one camera, each list in order of its starts.
struct LedgerRows {
    CoverageSpans runs; ///< The times when the station ran. `trouble` says how each run ended.
    CoverageSpans states;
    CoverageSpans deleted;
    CoverageSpans recorded;
    std::vector<StoredFinding> findings;
    CoverageSpans offSite; ///< The times whose footage is on an uplink.
};

/// An unexplained gap up to this long belongs to the outage beside it. Read the ledger this far beyond a range.
inline constexpr qint64 coverageMargin = 15'000;

/// What the camera and the station were doing, whatever was recorded. The spans touch, and fill the range.
[[nodiscard]] CoverageSpans conditionsOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present);
/// Returns the spans of `conditionsOf` with the evidence laid over them. A second is recorded only if a file
/// holds it, and idle only if it was judged and there was no reason to record it. A stall that lost nothing is
/// then no longer seen.
[[nodiscard]] CoverageSpans coverageOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present);

/// Returns the times when the camera could not see, whether or not they were recorded.
[[nodiscard]] CoverageSpans blindnessOf(const LedgerRows& rows);

[[nodiscard]] const char* nameOf(Coverage state);
/// Why a span has no footage, for any state.
[[nodiscard]] QString whyNoFootage(const CoverageSpan& span);

/// Writes one camera's spans as the JSON objects of `--report`. A year has millions, so no JSON library builds them.
class CoverageLines {
public:
    explicit CoverageLines(const QString& camera);
    /// The separator follows each span's object.
    [[nodiscard]] QByteArray of(const CoverageSpans& spans, char separator) const;

private:
    QByteArray quotedCamera_;
};

} // namespace watchpost
