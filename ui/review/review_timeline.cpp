#include "ui/review/review_timeline.h"

#include "camera/base/fault.h"
#include "ui/common/theme.h"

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
    viewport()->setMouseTracking(true);
}

void ReviewTimeline::show(std::shared_ptr<const Catalogue> catalogue) {
    catalogue_ = std::move(catalogue);
    fitScrollBar();
    setFilter(filter_);
}

void ReviewTimeline::setFilter(const EventFilter& filter) {
    filter_ = filter;
    admitted_.clear();
    if (!filter.camera.isEmpty() || !filter.label.isEmpty()) {
        for (const auto& [name, timeline] : catalogue_->cameras)
            std::ranges::copy_if(timeline.motions, std::back_inserter(admitted_[name]),
                                 std::bind_front(&EventFilter::admits, &filter, name));
    }
    viewport()->update();
}

void ReviewTimeline::setChosenRange(std::optional<TimeRange> range) {
    chosen_ = range && range->length() > 0 ? range : std::nullopt;
    viewport()->update();
}

void ReviewTimeline::showRange(WallTime from, WallTime to) {
    span_ = std::clamp(to - from, 5 * second, 730 * day);
    from_ = from;
    viewport()->update();
    emit viewChanged();
}

void ReviewTimeline::zoom(double factor, WallTime around) {
    const auto span = static_cast<double>(span_);
    const double scale = std::clamp(span / factor, 5.0 * second, 730.0 * day) / span;
    const WallTime from = around - std::llround(static_cast<double>(around - from_) * scale);
    showRange(from, from + std::llround(span * scale));
}

void ReviewTimeline::setPlayhead(WallTime time) {
    const bool moved = playhead_ != time;
    playhead_ = time;
    if (moved && (time < from_ || time > from_ + span_))
        showRange(time - (span_ / 4), time + (span_ * 3 / 4));
    viewport()->update();
}

void ReviewTimeline::setCameras(const QString& current, const QStringList& onShow) {
    camera_ = current;
    onShow_ = onShow;
    fitScrollBar();
    const int top = static_cast<int>(catalogue_->names.indexOf(current)) * rowHeight();
    verticalScrollBar()->setValue(
        std::min(top, std::max(verticalScrollBar()->value(), top + (3 * rowHeight()) - viewport()->height())));
    viewport()->update();
}

void ReviewTimeline::changeEvent(QEvent* event) {
    left_ = measureLeft();
    QAbstractScrollArea::changeEvent(event);
}

void ReviewTimeline::fitScrollBar() {
    verticalScrollBar()->setRange(0, (static_cast<int>(catalogue_->names.size() + 2) * rowHeight()) -
                                         viewport()->height());
}

QString ReviewTimeline::cameraAt(int y) const {
    const bool onARow = y >= rowHeight() && y < viewport()->height() - rowHeight();
    return onARow ? catalogue_->names.value(((y + verticalScrollBar()->value()) / rowHeight()) - 1) : QString();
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
    // From each segment, skip to the last segment that begins within the pixels just painted.
    const auto lastBegunBy = [&](WallTime time) {
        const auto after = std::ranges::upper_bound(segments, time, {}, &Catalogue::Segment::start);
        return after == segments.begin() ? after : std::prev(after);
    };
    QRect run; // Segments that touch are painted as one rectangle.
    for (auto one = lastBegunBy(from_); one != segments.end() && one->start < from_ + span_;) {
        const int start = xOf(one->start);
        const int end = std::max(xOf(one->end), start + 2);
        if (start > run.right() + 1)
            painter.fillRect(std::exchange(run, {}), brush);
        if (one->end >= from_)
            run |= QRect(start, top, end - start, height);
        one = std::max(std::next(one), lastBegunBy(timeAt(end)));
    }
    painter.fillRect(run, brush);
}

void ReviewTimeline::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().panel);
    QRect row(0, -verticalScrollBar()->value(), viewport()->width(), rowHeight());
    for (const QString& camera : catalogue_->names) {
        row.translate(0, rowHeight());
        if (row.intersects(viewport()->rect()))
            paintRow(painter, row, camera);
    }
    paintAxis(painter);
    paintRange(painter);
    if (playhead_ >= from_ && playhead_ <= from_ + span_)
        painter.fillRect(xOf(playhead_), rowHeight() - 4, 2, viewport()->height(), theme().text);
}

void ReviewTimeline::paintRow(QPainter& painter, const QRect& row, const QString& camera) const {
    if (camera == camera_)
        painter.fillRect(row, theme().raised);
    const QRect box(8, row.center().y() - 5, 12, 12);
    painter.setPen(theme().quiet);
    painter.drawRect(box);
    if (onShow_.contains(camera))
        painter.fillRect(box.adjusted(3, 3, -2, -2), theme().accent);
    painter.setPen(theme().text);
    painter.drawText(row.adjusted(30, 0, 0, 0), Qt::AlignVCenter,
                     fontMetrics().elidedText(camera.simplified(), Qt::ElideRight, left() - 36));
    for (const ProtectedRange& kept : catalogue_->protectedRanges) {
        if (kept.camera == camera && kept.range.to > from_ && kept.range.from < from_ + span_)
            painter.drawRect(xOf(kept.range.from), row.top() + 1, xOf(kept.range.to) - xOf(kept.range.from),
                             row.height() - 3);
    }
    if (!catalogue_->cameras.contains(camera))
        return;
    const Catalogue::Timeline& timeline = catalogue_->cameras.at(camera);
    paintSegments(painter, timeline.outages, row.top() + 3, row.height() - 6, QBrush(theme().danger, Qt::BDiagPattern));
    paintSegments(painter, timeline.clips, row.bottom() - 9, 6, theme().accent);
    paintSegments(painter, timeline.motions, row.top() + 4, row.height() - 17,
                  faded(theme().warning, admitted_.empty() ? 1 : 0.25));
    if (admitted_.contains(camera))
        paintSegments(painter, admitted_.at(camera), row.top() + 4, row.height() - 17, theme().warning);
}

void ReviewTimeline::paintRange(QPainter& painter) const {
    const QRect row(0, viewport()->height() - rowHeight(), viewport()->width(), rowHeight());
    painter.fillRect(row, theme().window);
    painter.setPen(theme().quiet);
    painter.drawText(row.adjusted(8, 0, 0, 0), Qt::AlignVCenter,
                     chosen_ ? tr("Range: %1").arg(formatDuration(Milliseconds(chosen_->length()))) : tr("Range"));
    if (!chosen_) {
        painter.drawText(row.adjusted(left(), 0, 0, 0), Qt::AlignCenter,
                         tr("Drag here to choose a range to export or protect"));
        return;
    }
    const QRect band(QPoint(xOf(chosen_->from), rowHeight()), QPoint(xOf(chosen_->to), row.bottom()));
    painter.fillRect(band, faded(theme().accent, 0.18));
    painter.fillRect(band & row.adjusted(0, 6, 0, -6), theme().accent);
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
    const QPoint at = event->pos();
    const QString camera = cameraAt(at.y());
    grabbed_ = timeAt(at.x());
    emit hovered({}, 0, {});
    if (at.x() < left() && !camera.isEmpty()) {
        if (at.x() < 28 || event->modifiers().testFlag(Qt::ControlModifier))
            emit toggled(camera);
        else
            emit scrubbed(camera, playhead_, false);
    } else if (at.y() < rowHeight() || event->button() != Qt::LeftButton) {
        drag_ = Drag::Pan;
    } else if (at.y() >= viewport()->height() - rowHeight() || event->modifiers().testFlag(Qt::ShiftModifier)) {
        drag_ = Drag::Range;
        setChosenRange({});
    } else {
        drag_ = Drag::Scrub;
        emit scrubbed(camera.isEmpty() ? QString(camera_) : camera, grabbed_, true);
    }
}

void ReviewTimeline::mouseMoveEvent(QMouseEvent* event) {
    const WallTime pointed = timeAt(event->position().x());
    const WallTime time = std::clamp(pointed, from_, from_ + span_);
    if (drag_ == Drag::None)
        emit hovered(event->pos().x() < left() ? QString() : cameraAt(event->pos().y()), time,
                     mapTo(window(), QPoint(event->pos().x(), 0)));
    else if (drag_ == Drag::Pan)
        showRange(from_ + grabbed_ - pointed, from_ + grabbed_ - pointed + span_);
    else if (drag_ == Drag::Range)
        setChosenRange(TimeRange{std::min(grabbed_, time), std::max(grabbed_, time)});
    if (drag_ == Drag::Scrub || drag_ == Drag::Range)
        emit scrubbed(QString(camera_), time, event->type() == QEvent::MouseMove);
}

void ReviewTimeline::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    drag_ = Drag::None;
}

void ReviewTimeline::wheelEvent(QWheelEvent* event) {
    if (event->position().x() < left())
        QAbstractScrollArea::wheelEvent(event);
    else
        zoom(std::pow(zoomStep, event->angleDelta().y() / 120.0), timeAt(event->position().x()));
}

void ReviewTimeline::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QStringList& names = catalogue_->names;
    if (key == Qt::Key_Left || key == Qt::Key_Right)
        emit scrubbed(QString(camera_), playhead_ + ((key == Qt::Key_Left ? -span_ : span_) / 100), false);
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        emit scrubbed(names.value(names.indexOf(camera_) + (key == Qt::Key_Up ? -1 : 1), camera_), playhead_, false);
    else if (key == Qt::Key_Insert)
        emit toggled(names.value(names.indexOf(camera_) + 1, camera_));
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 1 / zoomStep : zoomStep, playhead_);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

} // namespace watchpost
