// Cameras, outbox and disk at a glance.
#pragma once

#include "ui/context.h"

#include <QCoreApplication>
#include <QStatusBar>

class QLabel;

namespace watchpost {

class StatusBar final : public QStatusBar {
    Q_DECLARE_TR_FUNCTIONS(StatusBar)
public:
    /// `alarm` is the banner for what must not be missed, even in a kiosk.
    StatusBar(Context& context, QLabel* alarm);

private:
    void timerEvent(QTimerEvent* event) override;
    void showCameras(const StationStatus& station);
    void showOutbox(const StationStatus& station);
    void showAlarm(const StationStatus& station);
    void tellOfSnapshots(const event::SnapshotsDone& done);

    Context& context_;
    QLabel* alarm_;
    QLabel* cameras_;
    QLabel* outbox_;
    QLabel* disk_;
};

} // namespace watchpost
