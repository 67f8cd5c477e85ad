#include "ui/review/seen_cards.h"

#include <algorithm>

namespace watchpost {

namespace {

constexpr Duration newAtFirstLook = 24h;
constexpr Duration newAtMost = 24h * 31;
constexpr qsizetype mostMarks = 10'000;

/// A clock that was wrong may have left a time in the future, which would hide everything until then.
WallTime storedTime(const Preferences& preferences, const QString& key) {
    const WallTime usual = wallTimeNow() - toMilliseconds(newAtFirstLook);
    const WallTime stored = preferences.value(key, usual).toLongLong();
    return stored > wallTimeNow() ? usual : std::max<WallTime>(stored, wallTimeNow() - toMilliseconds(newAtMost));
}

bool isOfObject(const Card& card) { return card.kind <= Card::Kind::OtherObject; }

} // namespace

SeenCards::SeenCards(Preferences& preferences)
    : preferences_(preferences), lastLook_(storedTime(preferences, "review/lastLook")),
      newSince_(storedTime(preferences, "review/newSince")) {
    const QStringList keys = preferences.value("review/seen").toStringList();
    seen_ = seenBefore_ = {keys.begin(), keys.end()};
}

bool SeenCards::isNew(const Card& card) const {
    return card.range.to > lastLook_ ||
           (isOfObject(card) && card.range.to >= newSince_ && !seenBefore_.contains(card.key()));
}

void SeenCards::setSeen(const std::vector<Card>& cards, bool seen) {
    for (const Card& card : cards) {
        if (seen)
            seen_.insert(card.key());
        else
            seen_.remove(card.key());
    }
    QStringList keys = seen_.values();
    keys.sort(); // A key begins with its time, so the oldest marks are the ones to go.
    preferences_.set("review/seen", keys.last(std::min(keys.size(), mostMarks)));
}

void SeenCards::noteLook(const std::vector<Card>& cards, WallTime time) {
    WallTime oldestUnseen = time;
    for (const Card& card : cards) {
        if (isOfObject(card) && isNew(card) && !isSeen(card))
            oldestUnseen = std::min(oldestUnseen, card.range.from);
    }
    preferences_.set("review/lastLook", time);
    preferences_.set("review/newSince", oldestUnseen);
}

} // namespace watchpost
