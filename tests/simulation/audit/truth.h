// What really happened. The simulated world behaves as these facts say, and the audits hold the station against them.
#pragma once

#include "tests/simulation/audit/timeline.h"

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace watchpost::audit {

inline constexpr std::array cameraNames{"Porch", "Yard", "Gate"};
/// The first two servers are uplinks.
inline constexpr std::array serverNames{"NAS", "Cloud", "Phone"};
inline constexpr int cameraCount = cameraNames.size();
inline constexpr int uplinkCount = 2;
inline constexpr int phone = 2;

/// A fact is about a camera, a server, or the one station. Lengths of time are in milliseconds.
enum class Fact : std::uint8_t {
    // How a camera is built.
    FramePause,
    FramesInGroup,
    SlowsWhenIdle, ///< With no visitor, the camera sends only its keyframes.
    SendsJpeg,
    OpensWithBurst, ///< A connection begins with all frames since the last keyframe.
    ServesOneClient,
    ResendDelay, ///< How long after a stall the old connection delivers again.
    // What happens to a camera.
    Visitor,
    Covered,
    Stalled,
    Unplugged,
    Rebooting,
    MainStreamDown,
    EventsDeaf,
    EventsDown,
    // How a server is built, and what happens to it.
    CannotList,
    Address,
    Unreachable,
    Hanging,
    Trickling,
    Failing,
    Forbidding,
    Swallowing,
    Denying,
    Tearing,
    Unconfirming, ///< The server does what it is asked, and its answer is lost.
    RefusingDeletes,
    Moved, ///< The station has not been given the server's new address.
    LostFiles,
    CameEmpty,
    // What happens to the computer.
    DiskCrowded,
    DiskSlow,
    DiskHung,
    DiskBroken,
    CallFailed,
    StateDamaged, ///< A damaged state file keeps the station from deleting, until the owner removes it.
    IndexLost,
    ProtectionFileLost,
    RulesLost,
    ModeLost,
    FileTaken, ///< Somebody else has deleted a clip.
    Watching,  ///< The station runs, and the computer is awake.
    Asleep,
    StoodStill,
    ClockOffset,
    ShutDown,
    Killed,
    PowerCut,
    Replaced, ///< The computer was stolen, and the station was restored on another.
    // The owner's settings for a camera.
    Added,
    Paused,
    RecordsAlways,
    RecordsNothing,
    UsesSubStream,
    UsesOwnEvents,
    CameraNumber, ///< A number in the camera's name, which its id does not have.
    CameraHours,  ///< The minute of the day, counted from 1, at which the camera's daily `shiftLength` begins.
    SnapshotPause,
    IgnoredByAlert,
    Quiet,
    // The owner's settings for an uplink.
    UplinkAdded,
    UplinkNumber,
    UplinkAddress,
    UplinkLive,
    UplinkTerm,
    // The owner's settings for the station.
    PreRoll,
    PostRoll,
    ClipLength,
    Term,
    QuietTerm,
    MostKilobytes,
    Passphrase,
    AlertAfter,
    AlertOnlyAway,
    AlertHours,
    AlertWantsPeople, ///< The world has no model, and its cameras name no object.
    AlertWantsPlace,  ///< No camera has the place.
    AtHome,
    ConfigBroken,
    Edited,
    Agreed, ///< The owner has agreed to a held deletion.
};

inline constexpr Time shiftLength = 2min;
inline constexpr std::int64_t bytesKeptFree = 4'000'000;

inline constexpr std::array cameraTroubles{Fact::Stalled, Fact::Unplugged, Fact::Rebooting};
inline constexpr std::array serverTroubles{Fact::Unreachable,  Fact::Hanging,    Fact::Trickling, Fact::Failing,
                                           Fact::Forbidding,   Fact::Swallowing, Fact::Denying,   Fact::Tearing,
                                           Fact::Unconfirming, Fact::Moved,      Fact::LostFiles};
inline constexpr std::array diskTroubles{Fact::DiskCrowded, Fact::DiskSlow, Fact::DiskHung, Fact::DiskBroken,
                                         Fact::CallFailed};
inline constexpr std::array crashes{Fact::Killed, Fact::PowerCut};
inline constexpr std::array indexLosses{Fact::IndexLost, Fact::Replaced};

enum class Stream : std::uint8_t { Main, Sub };

/// Each frame carries this mark, by which it is known in any file.
struct Frame {
    int camera = 0;
    Stream stream = Stream::Main;
    Time captured{};

    auto operator<=>(const Frame&) const = default;
    [[nodiscard]] std::string mark() const;
    [[nodiscard]] static std::optional<Frame> markedIn(std::string_view bytes);
};

/// Milliseconds since 1970, by the computer's clock.
using ClockTime = std::int64_t;

class Truth {
public:
    /// The history begins at 06:00 UTC on 4 March 2030.
    static constexpr ClockTime beginning = 1'898'834'400'000;

    Truth();

    Timeline& operator()(Fact fact, int subject = 0) { return facts_.at(static_cast<std::size_t>(fact)).at(subject); }
    const Timeline& operator()(Fact fact, int subject = 0) const {
        return facts_.at(static_cast<std::size_t>(fact)).at(subject);
    }
    [[nodiscard]] bool anyOf(std::span<const Fact> facts, Period period, int subject = 0) const;

    [[nodiscard]] ClockTime clockAt(Time time) const;
    /// Returns the time at which the clock showed this reading, or nothing unless it did so exactly once.
    [[nodiscard]] std::optional<Time> timeOf(ClockTime reading) const;
    /// Returns whether the clock showed this time's reading only once, and was not set while its frames were held.
    [[nodiscard]] bool hasOneReading(Time time) const;
    /// Returns whether the schedule that is kept as this fact was open for all of the period, or for none of it.
    [[nodiscard]] bool isOpen(Fact hours, int subject, Period period) const;
    [[nodiscard]] bool isClosed(Fact hours, int subject, Period period) const;

    /// Returns whether the camera was set up to be connected throughout, with no edit that makes it connect anew.
    [[nodiscard]] bool isConnected(int camera, Period period) const;
    /// Returns whether the camera was meant to record throughout, always or on motion.
    [[nodiscard]] bool isOnDuty(int camera, Period period) const;
    [[nodiscard]] bool isOffDuty(int camera, Period period) const;
    /// Returns the longest pause between two frames of a camera that is well.
    [[nodiscard]] Time longestPause(int camera) const;
    [[nodiscard]] Stream watchedStream(int camera, Time time) const;
    /// Returns whether the watched stream's frames of all this period reached the station, each within `delay`.
    [[nodiscard]] bool wasDelivered(int camera, Period period, Time delay = endOfTime) const;
    /// Returns whether a visitor was in view at this time, and plainly enough that the station must have noticed.
    [[nodiscard]] bool isPlainVisit(int camera, Time time) const;

    /// When each frame that can be decoded first reached the station.
    std::map<Frame, Time> delivered;

private:
    [[nodiscard]] bool opensAt(Fact hours, int subject, Time time) const;

    std::array<std::array<Timeline, cameraCount>, static_cast<std::size_t>(Fact::Agreed) + 1> facts_;
};

} // namespace watchpost::audit
