#include "ui/review/review_timeline.h"

#include "ui/theme.h"

#include <QDateTime>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace watchpost {
namespace {

constexpr WallTime second = 1000;
constexpr WallTime hour = 3600 * second;
constexpr WallTime day = 24 * hour;
constexpr std::array tickSteps{second,   5 * second, 15 * second, 60 * second, 300 * second, 900 * second, hour,
                               3 * hour, 12 * hour,  day,         7 * day,     30 * day,     120 * day};
constexpr double zoomStep = 1.5;

} // namespace

ReviewTimeline::ReviewTimeline() {
    setObjectName("recordings");
    setAccessibleName(tr("Recordings, motion and outages over time"));
    setFrameShape(QFrame::NoFrame);
}

void ReviewTimeline::show(std::shared_ptr<const Catalogue> catalogue) {
    catalogue_ = std::move(catalogue);
    cameras_.clear();
    for (const auto& [name, timeline] : catalogue_->cameras)
        cameras_ << name;
    viewport()->update();
}

void ReviewTimeline::showRange(WallTime from, WallTime to) {
    span_ = std::clamp(to - from, 5 * second, 730 * day);
    from_ = from;
    viewport()->update();
}

void ReviewTimeline::zoom(double factor, WallTime around) {
    const auto span = static_cast<double>(span_);
    const double scale = std::clamp(span / factor, 5.0 * second, 730.0 * day) / span;
    const WallTime from = around - std::llround(static_cast<double>(around - from_) * scale);
    showRange(from, from + std::llround(span * scale));
}

void ReviewTimeline::setPlayhead(const QString& camera, WallTime time) {
    camera_ = camera;
    playhead_ = time;
    if (time < from_ || time > from_ + span_)
        from_ = time - (span_ / 4);
    viewport()->update();
}

int ReviewTimeline::xOf(WallTime time) const {
    return left() +
           static_cast<int>(std::clamp(time - from_, WallTime{0}, span_) * (viewport()->width() - left()) / span_);
}

WallTime ReviewTimeline::timeAt(double x) const {
    return from_ + std::llround((x - left()) * static_cast<double>(span_) / std::max(viewport()->width() - left(), 1));
}

void ReviewTimeline::paintSegments(QPainter& painter, const std::vector<Catalogue::Segment>& segments, int top,
                                   int height, const QBrush& brush) const {
    // From each one, skip to the last that begins within the pixels just painted.
    const auto lastBegunBy = [&](WallTime time) {
        const auto after = std::ranges::upper_bound(segments, time, {}, &Catalogue::Segment::start);
        return after == segments.begin() ? after : std::prev(after);
    };
    for (auto one = lastBegunBy(from_); one != segments.end() && one->start < from_ + span_;) {
        const int start = xOf(one->start);
        const int end = std::max(xOf(one->end), start + 2);
        if (one->end >= from_)
            painter.fillRect(start, top, end - start, height, brush);
        one = std::max(std::next(one), lastBegunBy(timeAt(end)));
    }
}

void ReviewTimeline::paintEvent(QPaintEvent* /*event*/) {
    verticalScrollBar()->setRange(0, (static_cast<int>(cameras_.size() + 1) * rowHeight()) - viewport()->height());
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().panel);
    QRect row(0, -verticalScrollBar()->value(), viewport()->width(), rowHeight());
    for (const auto& [name, timeline] : catalogue_->cameras) {
        row.translate(0, rowHeight());
        if (!row.intersects(viewport()->rect()))
            continue;
        if (name == camera_)
            painter.fillRect(row, theme().raised);
        painter.setPen(theme().text);
        painter.drawText(row.adjusted(8, 0, 0, 0), Qt::AlignVCenter,
                         fontMetrics().elidedText(name, Qt::ElideRight, left() - 14));
        paintSegments(painter, timeline.outages, row.top() + 3, row.height() - 6,
                      QBrush(theme().danger, Qt::BDiagPattern));
        paintSegments(painter, timeline.clips, row.bottom() - 9, 6, theme().accent);
        paintSegments(painter, timeline.motions, row.top() + 4, row.height() - 17, theme().warning);
    }
    paintAxis(painter);
    if (playhead_ >= from_ && playhead_ <= from_ + span_)
        painter.fillRect(xOf(playhead_), rowHeight() - 4, 2, viewport()->height(), theme().text);
}

void ReviewTimeline::paintAxis(QPainter& painter) const {
    painter.fillRect(0, 0, viewport()->width(), rowHeight(), theme().window);
    painter.setPen(theme().quiet);
    const QDateTime start = QDateTime::fromMSecsSinceEpoch(from_);
    painter.drawText(QRect(8, 0, left(), rowHeight()), Qt::AlignVCenter, start.toString("ddd MMM d"));
    const WallTime finest = timeAt(left() + fontMetrics().horizontalAdvance("00:00:00    ")) - from_;
    const WallTime step = *std::min(std::ranges::lower_bound(tickSteps, finest), std::prev(tickSteps.end()));
    const WallTime zone = start.offsetFromUtc() * second;
    for (WallTime time = ((from_ + zone) / step + 1) * step - zone; time < from_ + span_; time += step) {
        const char* timeOfDay = step < 60 * second ? "HH:mm:ss" : "HH:mm";
        const QString text =
            QDateTime::fromMSecsSinceEpoch(time).toString((time + zone) % day == 0 ? "MMM d" : timeOfDay);
        painter.drawText(QRect(xOf(time) + 4, 0, 200, rowHeight()), Qt::AlignVCenter, text);
        painter.fillRect(xOf(time), 6, 1, viewport()->height(), faded(theme().line, 0.7));
    }
}

void ReviewTimeline::mousePressEvent(QMouseEvent* event) {
    const bool onAxis = event->pos().y() < rowHeight() || event->button() != Qt::LeftButton;
    grabbed_ = onAxis ? std::optional(timeAt(event->position().x())) : std::nullopt;
    if (!onAxis)
        camera_ = cameras_.value(((event->pos().y() + verticalScrollBar()->value()) / rowHeight()) - 1, camera_);
    mouseMoveEvent(event);
}

void ReviewTimeline::mouseMoveEvent(QMouseEvent* event) {
    const WallTime time = timeAt(event->position().x());
    if (grabbed_)
        showRange(from_ + *grabbed_ - time, from_ + *grabbed_ - time + span_);
    else
        emit scrubbed(QString(camera_), std::clamp(time, from_, from_ + span_));
}

void ReviewTimeline::wheelEvent(QWheelEvent* event) {
    if (event->position().x() < left())
        QAbstractScrollArea::wheelEvent(event);
    else
        zoom(std::pow(zoomStep, event->angleDelta().y() / 120.0), timeAt(event->position().x()));
}

void ReviewTimeline::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right)
        emit scrubbed(QString(camera_), playhead_ + ((key == Qt::Key_Left ? -span_ : span_) / 100));
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        emit scrubbed(cameras_.value(cameras_.indexOf(camera_) + (key == Qt::Key_Up ? -1 : 1), camera_), playhead_);
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 1 / zoomStep : zoomStep, playhead_);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

} // namespace watchpost
