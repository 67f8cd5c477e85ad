// What a search for visitors asks, and how its cards are worded, ranked and grouped.
#pragma once

#include "camera/contract/cards.h"

namespace watchpost {

/// The visit that others are compared with.
struct VisitExample {
    [[nodiscard]] static VisitExample of(const Card& card) {
        return {card.camera, card.visit->label, card.range, card.visit->signature};
    }
    /// Scores another visit by its looks, with time and camera as hints. The score is 0 for one that cannot be the same
    /// visitor.
    [[nodiscard]] double likenessTo(QByteArrayView otherSignature, TimeRange otherRange, bool isSameCamera) const;

    QString camera; ///< The name is empty if the camera is another station's.
    QString label;
    TimeRange range;
    QByteArray signature;
};

/// One camera's footage of visits that follow each other closely.
struct VisitRange {
    QString camera;
    TimeRange range;
    std::vector<Card> cards;
};

namespace search {

/// A page has more cards only if several visits began in its last millisecond.
inline constexpr int cardsInPage = 100;
inline constexpr int mostSimilar = 40;

/// Returns the visit's card, with its colours in words.
[[nodiscard]] Card cardOf(const Visit& visit);
/// The most alike comes first, and among equals the newest.
void rank(std::vector<Card>& cards);

/// Divides cards that are newest first into groups. Each busy spell of a camera is a group, and so is each other card.
[[nodiscard]] std::vector<std::vector<Card>> groupBusySpells(const std::vector<Card>& cards);
[[nodiscard]] std::vector<std::vector<Card>> eachAlone(const std::vector<Card>& cards);
/// Returns the footage that holds the cards, which must be oldest first, with a little before and after each.
[[nodiscard]] std::vector<VisitRange> rangesOf(const std::vector<Card>& cards);

} // namespace search
} // namespace watchpost
