// The time limits that a user can set: their keys, defaults, and how they nest.
#pragma once

#include "core/clock.h"

#include <QStringList>

#include <map>
#include <optional>
#include <span>

namespace watchpost {

enum class Limit : std::uint8_t {
    Startup,
    Connect,
    FirstFrame,
    Grab,
    Resume,
    Decode,
    SnapshotAll,
    Upload,
    Attempt,
    Cleanup,
    Shutdown
};

struct LimitInfo {
    Limit limit;
    const char* key;   ///< In the configuration.
    const char* scope; ///< In the panel, the log and the events.
    Milliseconds standard;
    std::optional<Limit> inside;
    const char* guards;
};

/// The two who may cancel a branch of a stall's race.
inline constexpr const char* stallRace = "race";
inline constexpr const char* secondConnection = "second connection";

inline constexpr Milliseconds shortestLimit = 1ms;
inline constexpr Milliseconds longestLimit = 24h;

[[nodiscard]] std::span<const LimitInfo> allLimits();
[[nodiscard]] const LimitInfo& infoOf(Limit limit);
[[nodiscard]] std::optional<Limit> limitOfScope(std::string_view scope);

/// The limits that the user has set; the others follow the station, and then the standard.
struct Limits {
    std::map<Limit, Milliseconds> set;

    [[nodiscard]] Milliseconds operator[](Limit limit) const;
    [[nodiscard]] Limits over(const Limits& base) const;
    /// A sentence for each inner deadline that its outer one always beats.
    [[nodiscard]] QStringList warnings() const;
    bool operator==(const Limits&) const = default;
};

} // namespace watchpost
