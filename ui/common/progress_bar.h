// Shows a `Progress` while its work runs, and is hidden otherwise.
#pragma once

#include "camera/base/progress.h"

#include <QBasicTimer>
#include <QProgressBar>

namespace watchpost {

class ProgressBar final : public QProgressBar {
public:
    ProgressBar() { hide(); }

    /// Shows the bar, and returns the `Progress` that the work must update.
    Progress begin() {
        setValue(0);
        show();
        return progress_ = makeProgress();
    }

private:
    void showEvent(QShowEvent* /*event*/) override { timer_.start(100, this); }
    void hideEvent(QHideEvent* /*event*/) override { timer_.stop(); }
    void timerEvent(QTimerEvent* /*event*/) override { setValue(qRound(*progress_ * maximum())); }

    Progress progress_ = makeProgress();
    QBasicTimer timer_;
};

} // namespace watchpost
