#include "ui/log/entry_picture.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "ui/deadlines/row_view.h"

#include <QSlider>

namespace watchpost {

EntryPicture::EntryPicture(Station& station)
    : station_(station), row_(named(new RowView, "entryRow")),
      offset_(named(new QSlider(Qt::Horizontal), "entryOffset", tr("The seconds around this entry"))),
      note_(named(makeLabel({}, "quiet"), "entryNote")) {
    offset_->setSingleStep(250);
    offset_->setPageStep(1000);
    offset_->setToolTip(offset_->accessibleName());
    note_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("At the cancellation")) + 8);
    auto* page = new QWidget;
    auto* stack = new QVBoxLayout(page);
    stack->setContentsMargins({});
    stack->addWidget(row_);
    stack->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(makeRow({note_, offset_}));
    column->addWidget(makeScrolling(page), 1);
    connect(offset_, &QSlider::valueChanged, this, &EntryPicture::showMoment);
    showEntry(0);
}

void EntryPicture::showEntry(qint64 id) {
    picture_.reset();
    row_->hide();
    offset_->hide();
    note_->clear();
    loading_.cancel();
    if (id != 0)
        loading_.start("reading an entry's picture", load(id));
}

Async<> EntryPicture::load(qint64 id) {
    co_await sleep(60ms, "the selection to rest"); // A held arrow key passes many entries.
    auto read = co_await attempt(station_.readLogPicture(id));
    if (!read.ok()) {
        note_->setText(tr("Its deadlines could not be read: %1").arg(explain(read.error())));
        co_return;
    }
    picture_ = std::move(read).value();
    if (!picture_) {
        note_->setText(tr("No picture of the deadlines was kept for this entry."));
        co_return;
    }
    const Duration after = std::min<Duration>(picture_->takenAt - picture_->moment, LogPicture::after);
    offset_->setRange(-static_cast<int>(toMilliseconds(LogPicture::before)), static_cast<int>(toMilliseconds(after)));
    offset_->setValue(0);
    offset_->show();
    row_->show();
    showMoment();
}

void EntryPicture::showMoment() {
    if (!picture_)
        return;
    const Milliseconds offset(offset_->value());
    row_->setRow(rowOf(picture_->lane, picture_->moment + offset, {.unfolded = {{picture_->lane.key, true}}}));
    const QString distance =
        (offset < 0s ? tr("%1 before") : tr("%1 after")).arg(formatDuration(std::chrono::abs(offset)));
    note_->setText(offset == 0s ? tr("At the cancellation") : distance);
}

} // namespace watchpost
