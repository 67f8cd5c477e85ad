// The grid of tiles, and all that the mouse and the keyboard do to the grid.
#pragma once

#include "ui/common/stations.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class Tile;

/// Returns the number of columns that gives this many 16:9 tiles their largest size.
[[nodiscard]] int bestColumns(int count, QSize room);

class Wall final : public QWidget {
    Q_OBJECT
public:
    explicit Wall(Stations& stations);

    void showStopping();
    /// With zero columns, the wall chooses the number itself.
    void setColumns(int columns);
    [[nodiscard]] int columns() const { return columns_; }
    /// Each camera is given by its id. A remote camera's id comes after its station's host and port.
    void setOrder(const QStringList& cameras);
    [[nodiscard]] QStringList order() const;
    /// With no camera, the whole wall is shown. Returns whether anything changed.
    bool enlarge(const std::optional<CameraKey>& camera);
    /// Sound goes with an enlarged tile, so turning the sound on enlarges the camera's tile.
    void toggleSound(const CameraKey& camera);
    bool toggleEnlarged(const CameraKey& camera) {
        return enlarge(enlarged_ == camera ? std::nullopt : std::optional(camera));
    }

    /// Only remote stations bring more pages. Their cameras are streamed only while on show.
    [[nodiscard]] int pages() const;
    [[nodiscard]] int page() const { return page_; }
    void turnTo(int page);
    void showStation(const Context& context);

signals:
    void arranged();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    void paintEvent(QPaintEvent* event) override;

    void updateFromStations();
    void updateFromSelection();
    void arrange();
    [[nodiscard]] int columnsInUse() const;
    [[nodiscard]] int pageSize() const;
    void moveTile(Tile* tile, qsizetype to);
    void drag(Tile* tile, const QMouseEvent& event);
    bool press(Tile* tile, const QKeyEvent& event);

    Stations& stations_;
    Preferences& preferences_;
    QList<Tile*> tiles_;
    int columns_ = 0;
    int page_ = 0;
    std::optional<CameraKey> enlarged_;
    QPointF lastMouse_;
};

} // namespace watchpost
