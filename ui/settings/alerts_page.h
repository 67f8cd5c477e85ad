// The alerts, how each is doing, and the heartbeat.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

class QLineEdit;
class QSpinBox;

namespace watchpost {

class AlertsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(AlertsPage)

public:
    explicit AlertsPage(Context& context);

private:
    void timerEvent(QTimerEvent* event) override;
    QWidget* buildList();
    void saveHeartbeat();
    Async<> testHeartbeat();

    Context& context_;
    QLineEdit* url_;
    QSpinBox* every_;
    QLabel* heartbeat_;
    QString shownProblem_;
    Job testing_;
};

} // namespace watchpost
