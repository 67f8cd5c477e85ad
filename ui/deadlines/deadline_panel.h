// The timeline and its controls: pause, scrub, cancel, and the way to a setting.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

class QSlider;

namespace watchpost {

class TimelineView;

class DeadlinePanel final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(DeadlinePanel)
public:
    explicit DeadlinePanel(Context& context);

private:
    void setPaused(bool paused);

    TimelineView* view_;
    QAction* pause_;
    QSlider* scrub_;
    TimePoint pausedAt_;
};

} // namespace watchpost
