#include "ui/settings/alert_times_page.h"

#include "ui/common/widgets.h"
#include "ui/settings/check_list.h"
#include "ui/settings/schedule_grid.h"

#include <QComboBox>
#include <QGridLayout>

namespace watchpost {

AlertTimesPage::AlertTimesPage(const AlertSettings& alert, const Settings& station)
    : mode_(named(new QComboBox, "alertMode", tr("Mode"))),
      labels_(named(new CheckList, "alertLabels", tr("Only these objects"))),
      places_(named(new CheckList, "alertPlaces", tr("Only at these places"))),
      schedule_(new ScheduleGrid(alert.schedule)) {
    mode_->addItem(tr("Whether I am at home or away"), QStringList());
    mode_->addItem(tr("Only when I am away"), QStringList("away"));
    mode_->addItem(tr("Only when I am at home"), QStringList("home"));
    mode_->setCurrentIndex(std::max(mode_->findData(alert.modes), 0));

    QStringList labels = alert.labels;
    QStringList places = alert.places;
    for (const CameraSettings& camera : station.cameras) {
        labels << camera.objects;
        for (const PlaceSettings& place : camera.places)
            places << place.name;
    }
    labels.removeDuplicates();
    places.removeDuplicates();
    for (const QString& label : std::as_const(labels))
        labels_->add(label, capitalised(label), alert.labels.contains(label));
    for (const QString& place : std::as_const(places))
        places_->add(place, place, alert.places.contains(place));

    for (CheckList* list : {labels_, places_}) { // The week must stay in view.
        list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
        list->setMinimumHeight(5 * fontMetrics().height());
    }
    auto* lists = new QGridLayout;
    lists->addWidget(makeLabel(station.model.isEmpty() ? tr("Only these objects (needs a model: see Objects)")
                                                       : tr("Only these objects")),
                     0, 0);
    lists->addWidget(makeLabel(places.isEmpty() ? tr("Only at places (draw them in a camera's dialog)")
                                                : tr("Only at these places")),
                     0, 1);
    lists->addWidget(labels_, 1, 0);
    lists->addWidget(places_, 1, 1);
    lists->setRowStretch(1, 1);

    auto* column = new QVBoxLayout(this);
    column->addWidget(
        makeParagraph(tr("These limit alerts of activity, of which each camera sends one a minute at most. Ticking an "
                         "object or a place is enough to be told of it; with no tick, anything counts. Trouble is told "
                         "at any time, and the cameras record all the same."),
                      "quiet"));
    column->addWidget(mode_);
    column->addLayout(lists, 1);
    column->addLayout(
        makeRow({makeLabel(tr("Tell me at these times")), stretch,
                 makeButton(tr("Always"), this, [this] { schedule_->fill(true); }),
                 named(makeButton(tr("At night"), this,
                                  [this] { schedule_->setSchedule(Schedule(QStringList("Mon-Sun 22:00-06:00"))); }),
                       "atNight"),
                 makeButton(tr("Clear"), this, [this] { schedule_->fill(false); })}));
    column->addWidget(schedule_);
}

void AlertTimesPage::applyTo(AlertSettings& alert) const {
    alert.modes = mode_->currentData().toStringList();
    alert.labels = labels_->ticked();
    alert.places = places_->ticked();
    alert.schedule = schedule_->schedule();
}

} // namespace watchpost
