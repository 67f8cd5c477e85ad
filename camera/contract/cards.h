// What has happened, one card for each thing: a visit, a run of plain motion, or an outage.
#pragma once

#include "camera/contract/catalogue.h"
#include "camera/model/visit.h"

#include <array>
#include <optional>
#include <vector>

namespace watchpost {

struct Card {
    /// Each user keeps this many marks of cards that they have seen.
    static constexpr int mostSeen = 10'000;
    /// The kinds are listed in the order in which they are shown.
    enum class Kind : std::uint8_t { Person, OtherObject, Outage, Motion };

    /// A card's key stays the same while the card grows.
    [[nodiscard]] QString key() const;

    Kind kind = Kind::Motion;
    QString camera;
    TimeRange range;
    QString title;
    QString detail;
    QString snapshot;
    std::optional<Visit> visit;
    QStringList alerts; ///< A line for each alert says whether the alert was sent for this card, or why not.
    QString mark; ///< The station's own name for the card among its camera's, which no difference of clocks changes.
    bool isSeen = false;
    double likeness = 0; ///< In a search for similar visits, the cards are ranked by this number from 0 to 1.
};

[[nodiscard]] Card cardOfVisit(const Visit& visit);

/// Returns the motion's labels, the text of the command that raised the motion, or "Motion".
[[nodiscard]] QString titleOfMotion(const Catalogue::Segment& motion);
/// Returns one line on why the motion has no object, and one on what each alert did.
[[nodiscard]] QString remarksOn(const Catalogue::Segment& motion);

/// Returns the cards by kind, and oldest first within a kind. Motion that a visit explains has no card of its own.
[[nodiscard]] std::vector<Card> cardsOf(const Catalogue& catalogue, const std::vector<Visit>& visits);

/// Sorts the cards as `cardsOf` does.
void sortCards(std::vector<Card>& cards);
/// Returns the part of a picture that shows a visitor with this box. The part has the picture's shape.
[[nodiscard]] QRectF partAround(const QRectF& box);

/// An empty field of the filter admits every card.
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
