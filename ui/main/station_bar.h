// Chooses the current station, and turns the wall's pages. The window shows this bar once there is a second station.
#pragma once

#include "ui/common/stations.h"

#include <QCoreApplication>
#include <QToolBar>

class QComboBox;
class QLabel;

namespace watchpost {

class Wall;

class StationBar final : public QToolBar {
    Q_DECLARE_TR_FUNCTIONS(StationBar)

public:
    StationBar(Stations& stations, Wall& wall, QAction* previousPage, QAction* nextPage);

private:
    void updateFromStations();

    Stations& stations_;
    QComboBox* choice_;
};

} // namespace watchpost
