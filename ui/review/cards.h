// What has happened, one card for each thing: a visit, a run of plain motion, or an outage.
#pragma once

#include "camera/contract/catalogue.h"
#include "camera/model/visit.h"

#include <array>
#include <optional>
#include <vector>

namespace watchpost {

struct Card {
    /// In the order in which they are shown.
    enum class Kind : std::uint8_t { Person, OtherObject, Outage, Motion };

    /// Stays the same while the card grows.
    [[nodiscard]] QString key() const;

    Kind kind = Kind::Motion;
    QString camera;
    TimeRange range;
    QString title;
    QString detail;
    QString snapshot;
    std::optional<Visit> visit;
    QStringList alerts; ///< For each alert, whether it told of this, or why not.
};

/// Its labels, the text of the command that raised it, or "Motion".
[[nodiscard]] QString titleOfMotion(const Catalogue::Segment& motion);
/// A line each: why it has no object, and what each alert did.
[[nodiscard]] QString remarksOn(const Catalogue::Segment& motion);

/// By kind, and within a kind the oldest first. Motion that a visit explains has no card of its own.
[[nodiscard]] std::vector<Card> cardsOf(const Catalogue& catalogue, const std::vector<Visit>& visits);

/// Each part that is empty lets all through.
struct CardFilter {
    [[nodiscard]] bool admits(const Card& card) const;
    [[nodiscard]] bool admits(const Visit::Passage& passage) const;

    QString label;
    QString place;
    std::optional<Visit::Passage::Kind> passage;
};

/// For each hour of the local day, the crossings toward the left and toward the right.
using HourlyCrossings = std::array<std::array<int, 2>, 24>;
[[nodiscard]] HourlyCrossings crossingsByHour(const std::vector<Card>& cards, const CardFilter& filter);

} // namespace watchpost
