// The list of deadlines and its controls: pause, scrub, cancel, and the way to a setting.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

class QLabel;
class QSlider;

namespace watchpost {

class DeadlineList;

class DeadlinePanel final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(DeadlinePanel)
public:
    explicit DeadlinePanel(Context& context);

private:
    void setPaused(bool paused);

    DeadlineList* view_;
    QAction* pause_;
    QSlider* scrub_;
    QLabel* ago_;
    TimePoint pausedAt_;
};

} // namespace watchpost
