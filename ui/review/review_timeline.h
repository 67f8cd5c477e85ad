// A row for each camera with its recordings, motion and outages. The wheel zooms, and a drag scrubs. A drag on the time
// axis pans, and a drag on the lowest row, or with Shift, chooses a range. The cost of painting grows with the pixels,
// not with the events.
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
    /// The next two setters also bring what they set into view.
    void setPlayhead(WallTime time);
    void setCameras(const QString& current, const QStringList& onShow);
    /// Motion that the filter does not admit is painted faintly.
    void setFilter(const EventFilter& filter);
    void setChosenRange(std::optional<TimeRange> range);
    void zoom(double factor, WallTime around);

    [[nodiscard]] WallTime span() const { return span_; }
    [[nodiscard]] TimeRange inView() const { return {from_, from_ + span_}; }
    [[nodiscard]] const std::optional<TimeRange>& chosenRange() const { return chosen_; }
    [[nodiscard]] int xOf(WallTime time) const;

signals:
    /// `dragging` says that another `scrubbed` signal is about to follow.
    void scrubbed(const QString& camera, watchpost::WallTime time, bool dragging);
    void toggled(const QString& camera);
    /// The camera is empty once the pointer has left.
    void hovered(const QString& camera, watchpost::WallTime time, QPoint above);
    void viewChanged();

private:
    enum class Drag : std::uint8_t { None, Pan, Scrub, Range };

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { emit hovered({}, 0, {}); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { fitScrollBar(); }
    void changeEvent(QEvent* event) override;
    void fitScrollBar();
    void paintRow(QPainter& painter, const QRect& row, const QString& camera) const;
    void paintAxis(QPainter& painter) const;
    void paintRange(QPainter& painter) const;
    void paintSegments(QPainter& painter, const std::vector<Catalogue::Segment>& segments, int top, int height,
                       const QBrush& brush) const;
    [[nodiscard]] QString cameraAt(int y) const;
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 12; }
    [[nodiscard]] int left() const { return left_; }
    [[nodiscard]] int measureLeft() const { return fontMetrics().averageCharWidth() * 22; }
    [[nodiscard]] WallTime timeAt(double x) const;

    std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
    WallTime span_ = 3'600'000;
    WallTime from_ = wallTimeNow() - span_;
    QString camera_;
    WallTime playhead_ = 0;
    QStringList onShow_;
    EventFilter filter_;
    /// The motion that the filter admits, by camera, while there is a filter.
    std::map<QString, std::vector<Catalogue::Segment>> admitted_;
    std::optional<TimeRange> chosen_;
    int left_ = measureLeft(); ///< The left edge is cached, since every segment needs it and a font is slow to measure.
    Drag drag_ = Drag::None;
    WallTime grabbed_ = 0;
};

} // namespace watchpost
