#include "ui/settings/stations_page.h"

#include "camera/base/address.h"
#include "ui/common/stations.h"
#include "ui/settings/entry_list.h"
#include "ui/settings/station_dialog.h"

#include <QBoxLayout>
#include <QLabel>

namespace watchpost {

StationsPage::StationsPage(Context& home) {
    const auto rows = [&home] {
        QList<QStringList> all;
        for (const Site::Member& member : home.stations.site->members())
            all.push_back({member.name, Address::ofWeb(member.url).url(),
                           QString::number(member.station->settings().cameras.size()),
                           stateInWords(member.station->status().linkProblem)});
        return all;
    };
    auto* list = new EntryList(
        {.handle = "Remote",
         .accessibleName = tr("Stations"),
         .headings = {tr("Name"), tr("Address"), tr("Cameras"), tr("State")},
         .rows = rows,
         .add = [this, &home] { openOwned(new StationDialog(home, {}, this)); },
         .edit = [this, &home](
                     int row) { openOwned(new StationDialog(home, home.station.settings().remotes.at(row), this)); },
         .remove =
             [&home](int row) {
                 return home.station.change(
                     [row](Settings& settings) { settings.remotes.erase(settings.remotes.begin() + row); });
             }});
    connect(&home.stations, &Stations::changed, list, &EntryList::refresh);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeParagraph(tr("The cameras of these stations join the wall and Review. Each station records "
                                       "by itself, whether or not this window is open."),
                                    "quiet"));
    layout->addWidget(list);
}

} // namespace watchpost
