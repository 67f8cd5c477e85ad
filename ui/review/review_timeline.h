// A row for each camera with its recordings, motion and outages. The wheel zooms, a drag scrubs, and a drag on the
// time axis pans. Painting costs by the pixel, not by the event.
#pragma once

#include "camera/contract/catalogue.h"

#include <QAbstractScrollArea>
#include <QCoreApplication>

namespace watchpost {

class ReviewTimeline final : public QAbstractScrollArea {
    Q_OBJECT
public:
    ReviewTimeline();

    void show(std::shared_ptr<const Catalogue> catalogue);
    void showRange(WallTime from, WallTime to);
    /// Brings it into view.
    void setPlayhead(const QString& camera, WallTime time);
    void zoom(double factor, WallTime around);
    [[nodiscard]] WallTime span() const { return span_; }

signals:
    void scrubbed(const QString& camera, watchpost::WallTime time);

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    void paintAxis(QPainter& painter) const;
    void paintSegments(QPainter& painter, const std::vector<Catalogue::Segment>& segments, int top, int height,
                       const QBrush& brush) const;
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 12; }
    [[nodiscard]] int left() const { return fontMetrics().averageCharWidth() * 20; }
    [[nodiscard]] int xOf(WallTime time) const;
    [[nodiscard]] WallTime timeAt(double x) const;

    std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
    QStringList cameras_;
    WallTime span_ = 3'600'000;
    WallTime from_ = wallTimeNow() - span_;
    QString camera_;
    WallTime playhead_ = 0;
    std::optional<WallTime> grabbed_;
};

} // namespace watchpost
