#include "ui/settings/uplinks_page.h"

#include "camera/base/address.h"
#include "ui/common/widgets.h"
#include "ui/settings/entry_list.h"
#include "ui/settings/uplink_dialog.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace watchpost {

UplinksPage::UplinksPage(Context& context) {
    Station& station = context.station;
    const auto rows = [&station] {
        QList<QStringList> all;
        for (const UplinkStatus& status : station.status().uplinks) {
            const Address address = Address::ofUplink(station.settings().uplinks.at(all.size()).url);
            all.push_back({status.name, address.scheme + "://" + address.authority(), QString::number(status.sent),
                           QString::number(status.waiting), QString::number(status.parked),
                           stateInWords(status.problem)});
        }
        return all;
    };
    auto* list =
        new EntryList({.handle = "Uplink",
                       .accessibleName = tr("Uplinks"),
                       .headings = {tr("Name"), tr("Server"), tr("Sent"), tr("Waiting"), tr("Refused"), tr("State")},
                       .rows = rows,
                       .add = [this, &context] { openOwned(new UplinkDialog(context, {}, this)); },
                       .edit =
                           [this, &context](int row) {
                               openOwned(new UplinkDialog(context, context.station.settings().uplinks.at(row), this));
                           },
                       .remove =
                           [&station](int row) {
                               return station.change([row](Settings& settings) {
                                   settings.uplinks.erase(settings.uplinks.begin() + row);
                               });
                           }});
    list->addButton("retry", tr("&Retry now"),
                    [&station](int row) { station.retryUplink(station.settings().uplinks.at(row).name); });
    connect(&station, &Station::settingsChanged, list, &EntryList::refresh);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeParagraph(
        tr("Each new snapshot and clip goes to every uplink, and waits on the disk until the server has it. "
           "Changes here take effect at once."),
        "quiet"));
    layout->addWidget(list);

    auto* passphrase =
        named(new QLineEdit(station.settings().backup.passphrase), "backupPassphrase", tr("The backup's passphrase"));
    passphrase->setEchoMode(QLineEdit::PasswordEchoOnEdit);
    QLabel* note =
        makeParagraph(tr("With a passphrase, the backup is encrypted, and holds the logins too. Write it down "
                         "somewhere else: without it, nothing can be restored."),
                      "quiet");
    connect(passphrase, &QLineEdit::editingFinished, this, [&station, passphrase, note] {
        if (!passphrase->isModified())
            return;
        const QString problem = station.change([&](Settings& settings) { settings.backup = {passphrase->text()}; });
        if (!problem.isEmpty())
            note->setText(capitalised(problem));
    });
    connect(&station, &Station::settingsChanged, passphrase, [&station, passphrase] {
        if (!passphrase->hasFocus())
            passphrase->setText(station.settings().backup.passphrase);
    });
    layout->addLayout(makeRow({makeLabel(tr("The backup's passphrase")), passphrase}));
    layout->addWidget(note);
}

} // namespace watchpost
