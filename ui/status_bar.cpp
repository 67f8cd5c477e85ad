#include "ui/status_bar.h"

#include "ui/widgets.h"

#include <QJsonArray>

namespace watchpost {
namespace {

constexpr int messageMilliseconds = 8000;

} // namespace

StatusBar::StatusBar(Context& context, QLabel* alarm)
    : context_(context), alarm_(alarm), cameras_(named(makeLabel(), "cameraStatus")),
      outbox_(named(makeLabel(), "outboxStatus")), disk_(named(makeLabel({}, "quiet"), "diskStatus")) {
    setSizeGripEnabled(false);
    for (QLabel* label : {cameras_, outbox_, disk_})
        addPermanentWidget(label);
    alarm_->hide();
    context.station.events.add(this, std::bind_front(&StatusBar::tell, this));
    startTimer(500ms);
}

void StatusBar::timerEvent(QTimerEvent* /*event*/) {
    showCameras();
    showOutbox();
    showAlarm();
    const DiskUse use = context_.station.archive().diskUse;
    const auto size = [](qint64 bytes) { return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat); };
    const QString& note = context_.station.archive().retentionNote;
    disk_->setText(tr("Disk: %1 used, %2 free").arg(size(use.ours), size(use.free)) +
                   (note.isEmpty() ? QString() : " · " + tr("deleting by age is paused")));
    disk_->setToolTip(plainToolTip(note));
}

void StatusBar::showCameras() {
    int wanted = 0;
    int live = 0;
    bool shedding = false;
    for (const auto& camera : context_.station.cameras()) {
        wanted += camera->settings().paused ? 0 : 1;
        live += camera->feed().live() ? 1 : 0;
        shedding |= camera->shedding();
    }
    QStringList parts{tr("%1 of %2 cameras live").arg(live).arg(wanted)};
    if (shedding)
        parts << tr("this computer is overloaded, and shows fewer frames");
    if (const auto stuck = Runtime::current().abandonedThreads().size(); stuck > 0)
        parts << tr("stuck calls: %1").arg(stuck);
    cameras_->setText(parts.join(" · "));
    setRole(cameras_, live < wanted || parts.size() > 1 ? "warning" : "quiet");
}

void StatusBar::showOutbox() {
    UplinkStatus total;
    QStringList problems;
    for (const auto& uplink : context_.station.uplinks()) {
        const UplinkStatus status = uplink->status();
        total.waiting += status.waiting;
        total.parked += status.parked;
        total.sent += status.sent;
        if (!status.problem.isEmpty())
            problems << uplink->settings().name + ": " + status.problem;
    }
    QString text = tr("Outbox: %1 waiting, %2 sent").arg(total.waiting).arg(total.sent);
    if (total.parked > 0)
        text += tr(", %1 refused (see Settings)").arg(total.parked);
    outbox_->setText(context_.station.uplinks().empty() ? tr("No uplink") : (problems.isEmpty() ? "" : "▲ ") + text);
    outbox_->setToolTip(plainToolTip(problems.join('\n')));
    setRole(outbox_, problems.isEmpty() ? "quiet" : "warning");
}

void StatusBar::showAlarm() {
    QStringList alarms;
    if (const QString& disk = context_.station.archive().alarm(); !disk.isEmpty())
        alarms << "▲ " + tr("Recordings are at risk: %1").arg(disk);
    if (const QString& problem = context_.configuration.saveProblem(); !problem.isEmpty())
        alarms << "▲ " + tr("Your settings are in use, but not saved: %1").arg(problem);
    alarm_->setText(alarms.join('\n'));
    alarm_->setVisible(!alarms.isEmpty());
}

void StatusBar::tell(const QString& event, const QJsonObject& fields) {
    if (event != "snapshots.done")
        return;
    QString text = tr("Snapshots saved: %1.").arg(fields["saved"].toInt());
    if (const QStringList missed = fields["missed"].toVariant().toStringList(); !missed.isEmpty())
        text += ' ' + tr("None from %1.").arg(missed.join(", "));
    showMessage(text, messageMilliseconds);
}

} // namespace watchpost
