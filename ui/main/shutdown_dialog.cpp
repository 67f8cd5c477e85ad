#include "ui/main/shutdown_dialog.h"

#include "camera/base/fault.h"
#include "camera/model/roles.h"
#include "ui/common/widgets.h"

#include <QHeaderView>
#include <QProgressBar>
#include <QTreeWidget>

namespace watchpost {
namespace {

constexpr Duration aMoment = 350ms;

} // namespace

ShutdownDialog::ShutdownDialog(Duration budget, std::function<void()> quitNow, QWidget* parent)
    : QDialog(parent), budget_(budget), timeLeft_(named(new QProgressBar, "timeLeft", tr("Time left"))),
      workers_(named(new QTreeWidget, "workers", tr("Workers"))) {
    setWindowTitle(tr("Shutting down"));
    setObjectName("shutdown");
    timeLeft_->setRange(0, static_cast<int>(toMilliseconds(budget)));
    workers_->setHeaderLabels({tr("Worker"), tr("State")});
    workers_->setRootIsDecorated(false);
    workers_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeLabel(tr("Watchpost is stopping each worker, so that nothing is lost."), "heading"));
    layout->addWidget(workers_);
    layout->addWidget(timeLeft_);
    layout->addLayout(makeRow({stretch, named(makeButton(tr("&Quit now"), this, std::move(quitNow)), "quitNow")}));
    placeWindow(this, {620, 400});
    sample();
    startTimer(50ms);
}

void ShutdownDialog::timerEvent(QTimerEvent* /*event*/) {
    if (!isVisible() && now() - start_ > aMoment)
        open();
    sample();
}

void ShutdownDialog::sample() {
    std::map<quint64, const TaskNode*> running;
    for (const TaskNode& top : Runtime::current().tasks()) {
        if (kindOf(top) == WorkerKind::Station) {
            for (const TaskNode& worker : top.children())
                running[worker.id()] = &worker;
        } else if (kindOf(top) != WorkerKind::Shutdown) {
            running[top.id()] = &top;
        }
    }

    const auto stateOf = [](const TaskNode& task) {
        if (task.shielded())
            return "◆ " + tr("being allowed to finish");
        if (task.cancellations().empty())
            return "○ " + tr("about to stop");
        return "◐ " + tr("cleaning up: waiting for %1").arg(QString::fromStdString(std::string(task.waitName())));
    };
    for (int row = 0; row < workers_->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = workers_->topLevelItem(row);
        const auto task = running.extract(item->data(0, Qt::UserRole).toULongLong());
        item->setText(1, task ? stateOf(*task.mapped()) : "✓ " + tr("stopped"));
    }
    for (const auto& [id, task] : running)
        (new QTreeWidgetItem(workers_, {QString::fromStdString(task->name()), stateOf(*task)}))
            ->setData(0, Qt::UserRole, id);
    workers_->sortItems(1, Qt::AscendingOrder); // Sorting by symbol puts the stopped workers last.

    const Duration left = std::max(budget_ - (now() - start_), Duration::zero());
    timeLeft_->setValue(static_cast<int>(toMilliseconds(left)));
    timeLeft_->setFormat(tr("%1 left").arg(formatDuration(left)));
}

} // namespace watchpost
