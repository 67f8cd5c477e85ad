#include "ui/review/playlist.h"

#include <QScopedValueRollback>

namespace watchpost {

namespace {
constexpr WallTime aroundCard = 1000;
} // namespace

Playlist::Playlist(PlayerGrid& players) : QObject(&players), players_(players) {
    connect(&players.clock, &PlaybackClock::changed, this, &Playlist::updateFromClock);
}

void Playlist::play(const std::vector<Card>& cards) {
    cards_ = {cards.begin(), cards.end()};
    hasSeveral_ = cards.size() > 1;
    beginFirst();
}

void Playlist::beginFirst() {
    const QScopedValueRollback moving(isMovingClock_, true);
    const Card card = cards_.front();
    players_.clock.seek(card.range.from - aroundCard);
    players_.choose(card.camera);
    players_.clock.setPlaying(true);
    emit began(card, std::ssize(cards_) - 1);
}

void Playlist::skip() {
    cards_.pop_front();
    if (!cards_.empty()) {
        beginFirst();
    } else if (hasSeveral_) {
        players_.clock.setPlaying(false);
        emit finished();
    }
}

void Playlist::updateFromClock() {
    if (cards_.empty() || isMovingClock_)
        return;
    const PlaybackClock& clock = players_.clock;
    if (clock.time() > cards_.front().range.to + aroundCard || clock.hasRunOut())
        skip();
}

} // namespace watchpost
