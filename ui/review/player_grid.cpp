#include "ui/review/player_grid.h"

#include "ui/wall/wall.h"

namespace watchpost {

PlayerGrid::PlayerGrid(SiteFootage& footage)
    : clock(std::bind_front(&PlayerGrid::nextFootage, this)), footage_(footage) {
    setObjectName("players");
    setMinimumSize(320, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

PlayerGrid::~PlayerGrid() { qDeleteAll(players_); } // The players must be destroyed before their clock.

QStringList PlayerGrid::cameras() const {
    QStringList names;
    for (const Player* player : players_)
        names << player->camera();
    return names;
}

Player* PlayerGrid::makePlayer(const QString& camera) {
    auto* player = new Player(camera, footage_, clock, this);
    connect(player, &Player::frameChanged, this, &PlayerGrid::frameChanged);
    connect(player, &Player::placeDrawn, this, &PlayerGrid::placeDrawn);
    connect(player, &Player::chosen, this, [this, player] { makeCurrent(player); });
    player->show();
    return player;
}

void PlayerGrid::choose(const QString& camera) {
    if (camera.isEmpty() || camera == currentCamera())
        return;
    if (!current_)
        players_ << makePlayer(camera);
    else if (!cameras().contains(camera))
        delete std::exchange(players_[players_.indexOf(current_)], makePlayer(camera));
    makeCurrent(players_[cameras().indexOf(camera)]);
}

bool PlayerGrid::toggle(const QString& camera) {
    const qsizetype place = cameras().indexOf(camera);
    if (place < 0 && players_.size() == mostPlayers)
        return false;
    if (place < 0)
        players_ << makePlayer(camera);
    else if (players_.size() > 1)
        delete players_.takeAt(place);
    makeCurrent(place >= 0 && players_.contains(current_) ? current_ : players_.last());
    return true;
}

void PlayerGrid::makeCurrent(Player* player) {
    current_ = player;
    for (Player* one : std::as_const(players_))
        one->setCurrent(one == player && players_.size() > 1);
    arrange();
    emit changed();
}

void PlayerGrid::arrange() {
    constexpr int gap = 3;
    const auto count = static_cast<int>(players_.size());
    const int columns = bestColumns(count, size());
    const QSize cell((width() + gap) / columns, (height() + gap) / std::max((count + columns - 1) / columns, 1));
    for (int i = 0; i < count; ++i)
        players_[i]->setGeometry(
            {QPoint(i % columns * cell.width(), i / columns * cell.height()), cell - QSize(gap, gap)});
}

std::optional<WallTime> PlayerGrid::nextFootage(WallTime from) const {
    std::optional<WallTime> first;
    for (const Player* player : players_) {
        if (const std::optional<WallTime> next = player->nextFootage(from))
            first = std::min(first.value_or(*next), *next);
    }
    return first;
}

} // namespace watchpost
