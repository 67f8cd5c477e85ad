// The part of the settings that deletes files.
#pragma once

#include "camera/settings/settings.h"

#include <array>
#include <map>

namespace watchpost {

/// How long files are kept, in milliseconds.
using Term = qint64;
inline constexpr Term unlimited = std::numeric_limits<qint64>::max() / 4;

/// As in the configuration, 0 days is no limit.
[[nodiscard]] Term termOfDays(double days);

/// What a file has been cut down to. Each has a term, and none is shorter than the one before. The values are stored.
enum class Tier : std::uint8_t { Everything, Events, Objects };
inline constexpr std::array allTiers{Tier::Everything, Tier::Events, Tier::Objects};

struct RetentionRules {
    [[nodiscard]] static RetentionRules of(const Settings& settings);

    /// The station's, for a camera that has none of its own or is not named.
    [[nodiscard]] Term termOf(const QString& cameraId, Tier tier = Tier::Events) const;
    /// Whether some of its footage is kept for longer than the rest.
    [[nodiscard]] bool hasTiers(const QString& cameraId) const {
        return termOf(cameraId, Tier::Everything) < termOf(cameraId, Tier::Objects);
    }
    /// Whether the owner has asked for that term, as against leaving the default.
    [[nodiscard]] bool asksForTermOf(const QString& cameraId, Tier tier = Tier::Events) const {
        const bool hasQuietTerm = quietDays.contains(cameraId) || quietDays.contains({});
        return cameras.contains(cameraId) && (daysOf(cameraId) || (tier == Tier::Everything && hasQuietTerm));
    }
    /// Whether these could delete a file that the others keep.
    [[nodiscard]] bool stricterThan(const RetentionRules& others) const;
    [[nodiscard]] bool allowsLessSpaceThan(const RetentionRules& others) const;
    [[nodiscard]] qint64 mostBytes() const { return std::llround(mostGigabytes * 1e9); }
    [[nodiscard]] qint64 freeBytes() const { return std::llround(freeGigabytes * 1e9); }
    bool operator==(const RetentionRules&) const = default;

    /// The id of each camera that the settings name, with its own `keep_days`. The demo's are not among them.
    std::map<QString, std::optional<double>> cameras;
    std::optional<double> keepDays;
    double mostGigabytes = 0; ///< Zero for no limit, and so for the next member.
    double freeGigabytes = 0;
    /// These two go by camera id, and have the station's under the empty one.
    std::map<QString, double> quietDays;
    std::map<QString, double> objectsDays;
    std::map<QString, double> uplinkDays; ///< By the id of each uplink that keeps files.

private:
    [[nodiscard]] std::optional<double> daysOf(const QString& cameraId) const;
};

} // namespace watchpost
