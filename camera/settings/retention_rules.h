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
/// No limit counts as a century.
[[nodiscard]] double daysIn(Term term);

/// What a file has been cut down to. Each tier has a term, which is no shorter than that of the tier before. The enum's
/// values are stored.
enum class Tier : std::uint8_t { Everything, Events, Objects };
inline constexpr std::array allTiers{Tier::Everything, Tier::Events, Tier::Objects};

struct RetentionRules {
    [[nodiscard]] static RetentionRules of(const Settings& settings);

    /// A camera that has no term of its own, or that the settings do not name, gets the station's term.
    [[nodiscard]] Term termOf(const QString& cameraId, Tier tier = Tier::Events) const;
    /// Returns whether some of the camera's footage is kept for longer than the rest.
    [[nodiscard]] bool hasTiers(const QString& cameraId) const {
        return termOf(cameraId, Tier::Everything) < termOf(cameraId, Tier::Objects);
    }
    /// Returns whether the owner has set the camera's term for this tier, instead of leaving the default.
    [[nodiscard]] bool asksForTermOf(const QString& cameraId, Tier tier = Tier::Events) const {
        const bool hasQuietTerm = quietDays.contains(cameraId) || quietDays.contains({});
        return cameras.contains(cameraId) && (daysOf(cameraId) || (tier == Tier::Everything && hasQuietTerm));
    }
    /// Returns whether these rules could delete a file that the other rules keep.
    [[nodiscard]] bool stricterThan(const RetentionRules& others) const;
    [[nodiscard]] bool allowsLessSpaceThan(const RetentionRules& others) const;
    [[nodiscard]] qint64 mostBytes() const { return std::llround(mostGigabytes * 1e9); }
    [[nodiscard]] qint64 freeBytes() const { return std::llround(freeGigabytes * 1e9); }
    bool operator==(const RetentionRules&) const = default;

    /// The id of each camera that the settings name, with its own `keep_days`. The demo's cameras are left out.
    std::map<QString, std::optional<double>> cameras;
    std::optional<double> keepDays;
    double mostGigabytes = 0; ///< Zero means no limit, here and in `freeGigabytes`.
    double freeGigabytes = 0;
    /// `quietDays` and `objectsDays` are keyed by camera id. The empty id holds the station's value.
    std::map<QString, double> quietDays;
    std::map<QString, double> objectsDays;
    std::map<QString, double> uplinkDays; ///< The term of each uplink that keeps files, by the uplink's id.

private:
    [[nodiscard]] std::optional<double> daysOf(const QString& cameraId) const;
};

} // namespace watchpost
