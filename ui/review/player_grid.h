// The players of the cameras on show, side by side on one clock. One of them is the current player.
#pragma once

#include "ui/review/player.h"
#include "ui/review/site_footage.h"

namespace watchpost {

class PlayerGrid final : public QWidget {
    Q_OBJECT

public:
    static constexpr int mostPlayers = 9;

    explicit PlayerGrid(SiteFootage& footage);
    ~PlayerGrid() override;

    /// A camera that is not on show takes the place of the current camera.
    void choose(const QString& camera);
    /// Adds the camera beside the others, or takes the camera away. Returns false if there is no room.
    bool toggle(const QString& camera);

    [[nodiscard]] const QList<Player*>& players() const { return players_; }
    [[nodiscard]] QStringList cameras() const;
    /// Returns null until a camera is chosen.
    [[nodiscard]] Player* current() const { return current_; }
    [[nodiscard]] QString currentCamera() const { return current_ ? current_->camera() : QString(); }

    PlaybackClock clock;

signals:
    /// The cameras on show have changed, or another camera has become current.
    void changed();
    void frameChanged();
    void placeDrawn(const QRectF& place);

private:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    Player* makePlayer(const QString& camera);
    void makeCurrent(Player* player);
    void arrange();
    [[nodiscard]] std::optional<WallTime> nextFootage(WallTime from) const;

    SiteFootage& footage_;
    QList<Player*> players_;
    Player* current_ = nullptr;
};

} // namespace watchpost
