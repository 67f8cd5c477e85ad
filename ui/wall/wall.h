// The grid of tiles, and all that the mouse and the keyboard do to it.
#pragma once

#include "ui/common/stations.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class Tile;

/// The number of columns that gives this many 16:9 tiles their largest size.
[[nodiscard]] int bestColumns(int count, QSize room);

class Wall final : public QWidget {
    Q_OBJECT
public:
    explicit Wall(Stations& stations);

    /// Zero is automatic.
    void showStopping();
    void setColumns(int columns);
    [[nodiscard]] int columns() const { return columns_; }
    /// Each camera is given by its id, after its station's host and port if that is another.
    void setOrder(const QStringList& cameras);
    [[nodiscard]] QStringList order() const;
    /// Empty for the whole wall. Returns whether anything changed.
    bool enlarge(const std::optional<CameraKey>& camera);
    /// Sound goes with an enlarged tile, so it enlarges this one.
    void toggleSound(const CameraKey& camera);
    bool toggleEnlarged(const CameraKey& camera) {
        return enlarge(enlarged_ == camera ? std::nullopt : std::optional(camera));
    }

    /// Only other stations bring more pages. Their cameras are streamed only while on show.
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
