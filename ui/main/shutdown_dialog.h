// A dialog for a shutdown that takes more than a moment. It shows how far each worker has come, and the time left.
#pragma once

#include "core/runtime.h"

#include <QCoreApplication>
#include <QDialog>

class QProgressBar;
class QTreeWidget;

namespace watchpost {

class ShutdownDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(ShutdownDialog)
public:
    /// Make the dialog before the workers are cancelled.
    ShutdownDialog(Duration budget, std::function<void()> quitNow, QWidget* parent);

private:
    void timerEvent(QTimerEvent* event) override;
    void sample();

    TimePoint start_ = now();
    Duration budget_;
    QProgressBar* timeLeft_;
    QTreeWidget* workers_;
};

} // namespace watchpost
