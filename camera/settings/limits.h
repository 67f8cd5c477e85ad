// The time limits that a user can set: their keys, defaults, and how they nest. The rows are in limits.inc.
#pragma once

#include "core/clock.h"

#include <QStringList>

#include <map>
#include <optional>
#include <span>

namespace watchpost {

enum class Limit : std::uint8_t {
#define WATCHPOST_LIMIT(name, ...) name,
#include "camera/settings/limits.inc"
#undef WATCHPOST_LIMIT
};

struct LimitInfo {
    enum class Reach : std::uint8_t {
        Camera,     ///< A camera may have its own.
        Station,    ///< There is one for all.
        Background, ///< So there is of these, and few people need to change them.
    };

    Limit limit;
    const char* key;   ///< In the configuration.
    const char* scope; ///< In the panel, the log and the events.
    Milliseconds standard;
    Reach reach;
    const char* guards;
    std::optional<Limit> inside;
    std::optional<Limit> follows; ///< Until it is set, it is as long as this one.
};

/// The two who may cancel a branch of a stall's race.
inline constexpr const char* stallRace = "race";
inline constexpr const char* secondConnection = "second connection";
/// Cancels a seek whose picture is no longer wanted.
inline constexpr const char* newerSeek = "newer seek";
/// Cancels a request to the API whose client has hung up.
inline constexpr const char* clientLeft = "client left";
/// The deadline of a stay is named by this and its area.
inline constexpr const char* loiteringIn = "loitering in ";
/// The deadline of a time without alerts of activity.
inline constexpr const char* quietScope = "quiet";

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
