#include "ui/deadlines/timeline_view.h"

#include "ui/deadlines/timeline_painter.h"

#include <QKeyEvent>
#include <QScrollBar>

namespace watchpost {
namespace {

constexpr Milliseconds samplePeriod = 125ms;

} // namespace

TimelineView::TimelineView(Context& context) : context_(context) {
    setObjectName("timeline");
    setAccessibleName(tr("Tasks and their deadlines"));
    setFrameShape(QFrame::NoFrame);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&context.selection, &Selection::changed, this, [this] { updateFromSelection(); });
    context.station.sampleLanes();
    startTimer(samplePeriod);
}

int TimelineView::rowHeight() const { return TimelinePainter::rowHeight(fontMetrics()); }

void TimelineView::showTime(std::optional<TimePoint> time) {
    pausedAt_ = time;
    viewport()->update();
}

void TimelineView::showEveryTask(bool every) {
    choice_.everyTask = every;
    choice_.unfolded.clear();
}

std::vector<Row> TimelineView::rows() {
    choice_.time = pausedAt_.value_or(now());
    choice_.lostCameras.clear();
    for (const auto& camera : context_.station.cameras()) {
        if (!pausedAt_ && !camera->status(StreamKind::Watched).reason.isEmpty())
            choice_.lostCameras << camera->name();
    }
    return rowsOf(context_.station.lanes(), choice_);
}

void TimelineView::timerEvent(QTimerEvent* /*event*/) {
    if (!isVisible() || window()->isMinimized())
        return;
    context_.station.sampleLanes();
    viewport()->update();
    emit sampled();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    const auto shown = rows();
    verticalScrollBar()->setRange(0, (static_cast<int>(shown.size() + 1) * rowHeight()) - viewport()->height());
    verticalScrollBar()->setSingleStep(rowHeight());
    verticalScrollBar()->setPageStep(viewport()->height());
    QPainter painter(viewport());
    TimelinePainter timeline(painter, viewport()->size(), choice_.time, !pausedAt_);
    timeline.paintRows(
        shown, rowHeight() - verticalScrollBar()->value(), [this](const Row& row) { return row.key() == selectedKey_; },
        std::bind_front(&TimelineView::summary, this));
    timeline.paintAxis();
}

QString TimelineView::summary(const Row& row) const {
    const Lane& lane = *row.lane;
    if (pausedAt_ || row.spans.empty() || row.spans.back().second->end)
        return {};
    const auto camera = context_.station.camera(lane.camera);
    const FeedStatus feed = camera ? camera->status(StreamKind::Watched) : FeedStatus();
    QString past = feed.reason;
    if (lane.kind == WorkerKind::Uplink) {
        for (const UplinkStatus& uplink : context_.station.status().uplinks)
            past = uplink.name == lane.id ? uplink.problem : past;
    } else if (lane.kind == WorkerKind::Alert) {
        for (const AlertStatus& alert : context_.station.status().alerts)
            past = alert.name == lane.id ? alert.problem : past;
    }

    QString present = tr("waiting for %1").arg(lane.wait);
    const bool flowing = feed.live() && lane.deadline && *lane.deadline - now() > lane.budget * 0.4;
    if (flowing && lane.limit == Limit::Grab)
        present = tr("live · %1 headroom")
                      .arg(formatDuration(std::chrono::floor<std::chrono::duration<int, std::deci>>(
                          std::max(lane.budget - lane.longestRecentWait, Duration::zero()))));
    else if (feed.state == FeedStatus::State::Lost)
        present = tr("next try in %1").arg(formatDuration(std::max<Duration>(feed.nextTry - now(), 0s)));
    else if (lane.deadline && lane.limit)
        present += " · " + tr("the “%1” timeout decides how long").arg(infoOf(*lane.limit).scope);
    return past + '\t' + present;
}

std::optional<Row> TimelineView::selectedRow() {
    if (selectedKey_.isEmpty())
        return std::nullopt;
    const auto shown = rows();
    const auto found = std::ranges::find(shown, selectedKey_, &Row::key);
    return found != shown.end() ? std::optional(*found) : std::nullopt;
}

std::uint64_t TimelineView::selectedSpan() {
    const auto row = selectedRow();
    return row && !row->spans.empty() ? row->spans.back().first : 0;
}

std::optional<Limit> TimelineView::selectedLimit() {
    const auto row = selectedRow();
    if (!row)
        return std::nullopt;
    return row->isWorker() ? row->lane->limit : row->spans.back().second->limit;
}

void TimelineView::cancelSelected() { context_.station.cancelWait(selectedSpan()); }

void TimelineView::openSelectedSetting() {
    if (const auto limit = selectedLimit())
        context_.openTimeouts(QString(selectedRow()->lane->camera), limit);
}

void TimelineView::select(const Row& row) {
    selectedKey_ = row.key();
    setAccessibleDescription(row.name + ' ' +
                             (row.isWorker() ? summary(row) : row.spans.back().second->wait).simplified());
    context_.selection.select(QString(row.lane->camera));
    scrollToSelected();
    emit sampled();
}

void TimelineView::updateFromSelection() {
    const QString& camera = context_.selection.camera();
    if (const auto row = selectedRow(); row && row->lane->camera == camera)
        return;
    selectedKey_.clear();
    for (const Row& row : rows()) {
        if (row.isWorker() && !camera.isEmpty() && row.lane->camera == camera)
            selectedKey_ = row.key();
    }
    scrollToSelected();
}

void TimelineView::scrollToSelected() {
    const auto shown = rows();
    if (const auto found = std::ranges::find(shown, selectedKey_, &Row::key); found != shown.end()) {
        const int top = static_cast<int>(found - shown.begin()) * rowHeight();
        const int least = top + (2 * rowHeight()) - viewport()->height();
        verticalScrollBar()->setValue(std::min(std::max(verticalScrollBar()->value(), least), top));
    }
    viewport()->update();
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const auto shown = rows();
    const std::size_t index = (event->pos().y() + verticalScrollBar()->value()) / rowHeight() - 1;
    if (event->pos().y() < rowHeight() || index >= shown.size())
        return;
    if (shown[index].isWorker() && event->pos().x() < rowHeight())
        choice_.unfolded[shown[index].lane->key] = !shown[index].unfolded;
    select(shown[index]);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const auto shown = rows();
    const auto current = std::ranges::find(shown, selectedKey_, &Row::key);
    const int key = event->key();
    if ((key == Qt::Key_Down || key == Qt::Key_Up) && !shown.empty()) {
        const auto wanted = current == shown.end() ? 0 : current - shown.begin() + (key == Qt::Key_Down ? 1 : -1);
        select(shown[std::clamp<std::ptrdiff_t>(wanted, 0, std::ssize(shown) - 1)]);
    } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && current != shown.end()) {
        choice_.unfolded[current->lane->key] = key == Qt::Key_Right;
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        openSelectedSetting();
    } else if (key == Qt::Key_Delete) {
        cancelSelected();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace watchpost
