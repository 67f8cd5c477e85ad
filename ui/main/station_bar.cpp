#include "ui/main/station_bar.h"

#include "ui/common/widgets.h"
#include "ui/wall/wall.h"

#include <QComboBox>
#include <QLabel>

namespace watchpost {

StationBar::StationBar(Stations& stations, Wall& wall, QAction* previousPage, QAction* nextPage)
    : QToolBar(tr("Stations")), stations_(stations),
      choice_(named(new QComboBox, "currentStation", tr("Current station"))) {
    setObjectName("stationBar");
    setMovable(false);
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QLabel* hint = makeLabel("  " + tr("The deadlines, the log, Health and the settings are this station's."), "quiet");
    hint->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    hint->setMinimumWidth(1);
    addWidget(makeLabel(tr("Station") + "  ", "heading"));
    addWidget(choice_);
    addWidget(hint);
    QLabel* page = named(makeLabel(), "page");
    addAction(previousPage);
    QAction* pageAction = addWidget(page);
    addAction(nextPage);

    const auto followPages = [=, &wall] {
        page->setText(tr("Page %1 of %2").arg(wall.page() + 1).arg(wall.pages()));
        for (QAction* action : {previousPage, pageAction, nextPage})
            action->setVisible(wall.pages() > 1);
    };
    connect(&wall, &Wall::arranged, this, followPages);
    connect(&stations, &Stations::changed, this, &StationBar::updateFromStations);
    connect(&stations, &Stations::selectionChanged, this, &StationBar::updateFromStations);
    connect(choice_, &QComboBox::activated, this, [&stations, &wall](int index) {
        stations.setCurrent(*stations.all().at(index));
        wall.showStation(stations.current());
    });
    followPages();
    updateFromStations();
}

void StationBar::updateFromStations() {
    choice_->clear();
    for (const auto& context : stations_.all()) {
        choice_->addItem(context->isHome() ? tr("%1 (this computer)").arg(context->station.settings().stationName())
                                           : context->name);
        if (context.get() == &stations_.current())
            choice_->setCurrentIndex(choice_->count() - 1);
    }
}

} // namespace watchpost
