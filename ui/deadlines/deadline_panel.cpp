#include "ui/deadlines/deadline_panel.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/deadlines/timeline_view.h"

#include <QSlider>
#include <QToolBar>

namespace watchpost {

DeadlinePanel::DeadlinePanel(Context& context)
    : view_(new TimelineView(context)), pause_(new QAction(icon("pause"), tr("Pause"), this)),
      scrub_(named(new QSlider(Qt::Horizontal), "scrub", tr("Look back in time"))) {
    auto* bar = new QToolBar;
    bar->setIconSize({14, 14});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addWidget(makeLabel(tr("Deadlines") + "  ", "heading"));
    pause_->setObjectName("pausePanel");
    pause_->setCheckable(true);
    bar->addAction(pause_);
    scrub_->setRange(-static_cast<int>(toMilliseconds(Lane::kept - RowChoice::past)), 0);
    scrub_->setSingleStep(250);
    scrub_->setPageStep(10000);
    scrub_->setToolTip(scrub_->accessibleName());
    bar->addWidget(scrub_);

    QAction* every = bar->addAction(tr("All tasks"));
    every->setCheckable(true);
    QAction* cancel = bar->addAction(tr("Cancel this wait"), view_, &TimelineView::cancelSelected);
    QAction* setting = bar->addAction(tr("Change its timeout…"), view_, &TimelineView::openSelectedSetting);
    cancel->setObjectName("cancelWait");
    setting->setObjectName("openSetting");
    view_->addActions({cancel, setting});
    view_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(view_, &TimelineView::sampled, this, [this, cancel, setting] {
        cancel->setEnabled(view_->canCancel());
        setting->setEnabled(view_->selectedLimit().has_value());
    });
    for (QAction* action : {pause_, every, cancel, setting})
        bar->widgetForAction(action)->setFocusPolicy(Qt::TabFocus);

    connect(every, &QAction::toggled, view_, &TimelineView::showEveryTask);
    connect(pause_, &QAction::toggled, this, &DeadlinePanel::setPaused);
    connect(scrub_, &QSlider::valueChanged, this, [this](int offset) {
        if (offset < 0)
            pause_->setChecked(true);
        if (pause_->isChecked())
            view_->showTime(pausedAt_ + Milliseconds(offset));
    });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(bar);
    column->addWidget(view_);
}

void DeadlinePanel::setPaused(bool paused) {
    pausedAt_ = now();
    pause_->setText(paused ? tr("Back to now") : tr("Pause"));
    pause_->setIcon(icon(paused ? "play" : "pause"));
    view_->showTime(paused ? std::optional(pausedAt_) : std::nullopt);
    if (!paused)
        scrub_->setValue(0);
}

} // namespace watchpost
