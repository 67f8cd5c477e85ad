#include "ui/deadlines/deadline_list.h"

#include "ui/deadlines/row_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>

namespace watchpost {

DeadlineList::DeadlineList(Context& context) : context_(context), column_(new QVBoxLayout) {
    constexpr Milliseconds samplePeriod = 200ms;
    setObjectName("deadlineList");
    setAccessibleName(tr("Workers and their deadlines"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidgetResizable(true);
    setWidget(new QWidget);
    widget()->setBackgroundRole(QPalette::Base);
    widget()->setLayout(column_);
    column_->setContentsMargins({});
    column_->setSpacing(0);
    column_->addStretch();
    connect(&context.selection, &Selection::changed, this, [this] { updateFromSelection(); });
    context.station.sampleLanes();
    startTimer(samplePeriod);
}

void DeadlineList::showTime(std::optional<TimePoint> time) {
    pausedAt_ = time;
    refresh();
}

void DeadlineList::showEveryTask(bool every) {
    choice_ = {.everyTask = every};
    refresh();
}

void DeadlineList::timerEvent(QTimerEvent* /*event*/) {
    if (!isVisible() || window()->isMinimized())
        return;
    context_.station.sampleLanes();
    refresh();
}

RowView* DeadlineList::viewFor(const QString& key) {
    RowView*& view = views_[key];
    if (view)
        return view;
    view = new RowView(widget());
    view->resize(widget()->width(), 1);
    view->setFocusPolicy(Qt::ClickFocus);
    connect(view, &RowView::pressed, this, [this, key](const QString& path, bool onHeading) {
        select({key, path});
        if (const Row* row = selectedRow(); row && onHeading)
            setUnfolded(!row->unfolded);
    });
    connect(view, &RowView::doubleClicked, this, &DeadlineList::openSelectedSetting);
    return view;
}

void DeadlineList::refresh() {
    rows_ = rowsOf(context_.station.lanes(), pausedAt_.value_or(now()), choice_);
    for (int place = 0; const Row& row : rows_) {
        RowView* view = viewFor(row.key);
        view->setRow(row);
        view->setSelected(row.key == selected_.row ? std::optional(selected_.path) : std::nullopt);
        if (column_->itemAt(place)->widget() != view) {
            column_->removeWidget(view);
            column_->insertWidget(place, view);
            view->show();
        }
        ++place;
    }
    // The views of rows that have gone are now the last before the stretch.
    while (views_.size() > rows_.size()) {
        auto* gone = static_cast<RowView*>(column_->itemAt(static_cast<int>(rows_.size()))->widget());
        if (gone->hasFocus())
            setFocus();
        views_.erase(gone->row().key);
        column_->removeWidget(gone);
        gone->hide();
        gone->deleteLater();
    }
    emit refreshed();
}

const Row* DeadlineList::selectedRow() const {
    const auto row = std::ranges::find(rows_, selected_.row, &Row::key);
    return row != rows_.end() ? &*row : nullptr;
}

const DeadlineBox* DeadlineList::selectedBox() const {
    const Row* row = selectedRow();
    if (!row)
        return nullptr;
    const auto box = std::ranges::find(row->boxes, selected_.path, &DeadlineBox::path);
    return box != row->boxes.end() ? &*box : nullptr;
}

std::uint64_t DeadlineList::selectedSpan() const {
    if (const DeadlineBox* box = selectedBox())
        return box->span;
    const Row* row = selectedRow();
    return row && selected_.path.isEmpty() ? row->span : 0;
}

std::optional<Limit> DeadlineList::selectedLimit() const {
    if (const DeadlineBox* box = selectedBox())
        return box->limit;
    const Row* row = selectedRow();
    return row ? row->limit : std::nullopt;
}

bool DeadlineList::canCancel() const { return selectedSpan() != 0 && context_.station.canCancelWait(selectedSpan()); }

void DeadlineList::cancelSelected() {
    if (canCancel())
        context_.station.cancelWait(selectedSpan());
}

void DeadlineList::openSelectedSetting() {
    if (const auto limit = selectedLimit())
        context_.openTimeouts(QString(selectedRow()->camera), limit);
}

void DeadlineList::select(const Place& place) {
    selected_ = place;
    refresh();
    const Row* row = selectedRow();
    if (!row)
        return;
    RowView* view = views_.at(row->key);
    const DeadlineBox* box = selectedBox();
    const QRect shown = box ? view->placed().boxes.at(box - row->boxes.data()) : view->placed().heading;
    ensureVisible(0, view->y() + shown.top(), 0, 2 * view->placed().heading.height());
    if (isAncestorOf(QApplication::focusWidget())) // A screen reader follows the focus.
        view->setFocus();
    context_.selection.select(QString(row->camera));
}

void DeadlineList::moveSelection(int step) {
    QList<Place> places;
    for (const Row& row : rows_) {
        places << Place{row.key, {}};
        for (const DeadlineBox& box : row.boxes) {
            if (!places.contains(Place{row.key, box.path}))
                places << Place{row.key, box.path};
        }
    }
    if (places.isEmpty())
        return;
    const qsizetype current = std::max(places.indexOf(selected_), places.indexOf(Place{selected_.row, {}}));
    select(places[std::clamp<qsizetype>(current < 0 ? 0 : current + step, 0, places.size() - 1)]);
}

void DeadlineList::setUnfolded(bool unfolded) {
    // A choice that agrees with the panel's own choice is not kept, so that trouble unfolds the row again later.
    choice_.unfolded.erase(selected_.row);
    refresh();
    if (const Row* row = selectedRow(); row && row->unfolded != unfolded) {
        choice_.unfolded[selected_.row] = unfolded;
        refresh();
    }
}

void DeadlineList::updateFromSelection() {
    const QString& camera = context_.selection.camera();
    if (const Row* row = selectedRow(); row && row->camera == camera)
        return;
    const auto row = std::ranges::find(rows_, camera, &Row::camera);
    select({camera.isEmpty() || row == rows_.end() ? QString() : row->key, {}});
}

void DeadlineList::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Down || key == Qt::Key_Up)
        moveSelection(key == Qt::Key_Down ? 1 : -1);
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        setUnfolded(key == Qt::Key_Right);
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        openSelectedSetting();
    else if (key == Qt::Key_Delete)
        cancelSelected();
    else
        QScrollArea::keyPressEvent(event);
}

} // namespace watchpost
