// How long one kind of wait has taken, with its deadline as a line that can be dragged.
#pragma once

#include "camera/contract/wait_record.h"

#include <QWidget>

namespace watchpost {

class WaitHistogram final : public QWidget {
    Q_OBJECT

public:
    WaitHistogram();

    void show(WaitRecord record, Milliseconds inUse, Milliseconds proposed);
    [[nodiscard]] int xOf(Duration length) const;

signals:
    void moved(watchpost::Milliseconds deadline);

private:
    void paintEvent(QPaintEvent* event) override;
    void paintBars(QPainter& painter) const;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { dragging_ = false; }
    void keyPressEvent(QKeyEvent* event) override;
    [[nodiscard]] QRect plot() const;

    WaitRecord record_;
    Milliseconds inUse_{1};
    Milliseconds proposed_{1};
    Milliseconds longest_ = 1min; ///< The time at the right edge, which does not change during a drag.
    bool dragging_ = false;
};

/// Returns a sentence such as "4.0 s would have fired 3 times this week, not 41; a dead camera is noticed 2.0 s later."
[[nodiscard]] QString whatItWouldDo(const WaitRecord& record, Limit limit, Milliseconds inUse, Milliseconds proposed);

} // namespace watchpost
