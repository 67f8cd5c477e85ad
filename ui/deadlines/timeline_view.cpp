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
    context.selection.onChange.add(this, [this] { followSelection(); });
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
        if (!pausedAt_ && !camera->feed().status().reason.isEmpty())
            choice_.lostCameras << camera->name();
    }
    return rowsOf(history_, choice_);
}

void TimelineView::timerEvent(QTimerEvent* /*event*/) {
    if (!isVisible() || window()->isMinimized())
        return;
    history_.sample();
    viewport()->update();
    onSampled();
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
    QString past = camera ? camera->feed().status().reason : QString();
    for (const auto& uplink : context_.station.uplinks()) {
        if (lane.name == "uplink \"" + uplink->settings().name + '"')
            past = uplink->status().problem;
    }

    QString present = tr("waiting for %1").arg(lane.wait);
    const bool flowing = camera && camera->feed().live() && lane.deadline && *lane.deadline - now() > lane.budget * 0.4;
    if (flowing && lane.scope == "grab")
        present = tr("live · %1 headroom")
                      .arg(spoken(std::chrono::floor<std::chrono::duration<int, std::deci>>(
                          std::max(lane.budget - lane.longestRecentWait, Duration::zero()))));
    else if (camera && camera->feed().status().state == FeedStatus::State::Lost)
        present = tr("next try in %1").arg(spoken(std::max<Duration>(camera->feed().status().nextTry - now(), 0s)));
    else if (lane.deadline && limitOfScope(lane.scope.toStdString()))
        present += " · " + tr("the “%1” timeout decides how long").arg(lane.scope);
    return past + '\t' + present;
}

std::optional<Row> TimelineView::selectedRow() {
    if (selectedKey_.isEmpty())
        return std::nullopt;
    const auto shown = rows();
    const auto found = std::ranges::find(shown, selectedKey_, &Row::key);
    return found != shown.end() ? std::optional(*found) : std::nullopt;
}

Timeout* TimelineView::selectedScope() {
    const auto row = selectedRow();
    if (!row || row->spans.empty())
        return nullptr;
    const auto [id, span] = row->spans.back();
    Timeout* scope = nullptr;
    if (!span->isTask)
        scope = findScope(id);
    else if (const TaskNode* task = findTask(id))
        scope = task->innermostScope();
    // A grab is renewed with each frame, so its row stands for the one that runs now.
    if (const TaskNode* task = scope ? nullptr : findTask(span->parent); task && task->innermostScope())
        scope = task->innermostScope()->name() == row->name.toStdString() ? task->innermostScope() : nullptr;
    return scope && scope->active() ? scope : nullptr;
}

std::optional<Limit> TimelineView::selectedLimit() {
    const auto row = selectedRow();
    return row ? limitOfScope((row->isWorker() ? row->lane->scope : row->name).toStdString()) : std::nullopt;
}

void TimelineView::cancelSelected() {
    if (Timeout* scope = selectedScope())
        scope->expireNow(Cause::User);
}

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
    onSampled();
}

void TimelineView::followSelection() {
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
        choice_.unfolded[shown[index].lane->name] = !shown[index].unfolded;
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
        choice_.unfolded[current->lane->name] = key == Qt::Key_Right;
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        openSelectedSetting();
    } else if (key == Qt::Key_Delete) {
        cancelSelected();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace watchpost
