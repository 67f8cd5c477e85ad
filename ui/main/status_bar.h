// All cameras and alarms, and the current station's outbox and disk, at a glance.
#pragma once

#include "ui/common/stations.h"

#include <QCoreApplication>
#include <QStatusBar>

class QLabel;

namespace watchpost {

class StatusBar final : public QStatusBar {
    Q_DECLARE_TR_FUNCTIONS(StatusBar)
public:
    /// `alarm` is the banner for what must not be missed, even in a kiosk.
    StatusBar(Stations& stations, QLabel* alarm);

private:
    void timerEvent(QTimerEvent* event) override;
    void showCameras(const StationStatus& station);
    void showOutbox(const StationStatus& station);
    void showAlarms();
    [[nodiscard]] static QStringList alarmsOf(const StationStatus& station);
    void tellOfSnapshots(const event::SnapshotsDone& done);

    Stations& stations_;
    QLabel* alarm_;
    QLabel* cameras_;
    QLabel* outbox_;
    QLabel* disk_;
};

} // namespace watchpost
