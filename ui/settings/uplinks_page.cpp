#include "ui/settings/uplinks_page.h"

#include "camera/base/address.h"
#include "ui/settings/uplink_dialog.h"
#include "ui/widgets.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace watchpost {

UplinksPage::UplinksPage(Context& context)
    : context_(context), list_(named(new QTreeWidget, "uplinks", tr("Uplinks"))) {
    list_->setHeaderLabels({tr("Name"), tr("Server"), tr("Sent"), tr("Waiting"), tr("Refused"), tr("State")});
    list_->setRootIsDecorated(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);

    const auto forSelected = [this](const char* handle, const QString& text,
                                    std::function<void(const UplinkSettings&)> act) {
        return needSelection_.emplace_back(
            named(makeButton(text, this,
                             [this, act] {
                                 const auto uplinks = context_.station.settings().uplinks;
                                 if (const std::size_t row = list_->currentIndex().row(); row < uplinks.size())
                                     act(uplinks[row]);
                             }),
                  handle));
    };
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeParagraph(
        tr("Each new snapshot and clip goes to every uplink, and waits on the disk until the server has it. "
           "Changes here take effect at once."),
        "quiet"));
    layout->addWidget(list_);
    layout->addLayout(makeRow(
        {named(makeButton(tr("A&dd…"), this, [this] { openOwned(new UplinkDialog(context_, {}, this)); }), "addUplink"),
         forSelected("editUplink", tr("&Edit…"),
                     [this](const UplinkSettings& uplink) { openOwned(new UplinkDialog(context_, uplink, this)); }),
         forSelected("removeUplink", tr("Re&move"),
                     [this](const UplinkSettings& uplink) {
                         context_.station.change([&](Settings& settings) { std::erase(settings.uplinks, uplink); });
                     }),
         nullptr, forSelected("retryUplink", tr("&Retry now"), [this](const UplinkSettings& uplink) {
             context_.station.retryUplink(uplink.name);
         })}));
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        for (QWidget* button : std::as_const(needSelection_))
            button->setEnabled(item != nullptr);
    });
    emit list_->currentItemChanged(nullptr, nullptr);
    connect(&context.station, &Station::settingsChanged, this, [this] { refresh(); });
    refresh();
    startTimer(500ms);
}

void UplinksPage::refresh() {
    const auto uplinks = context_.station.status().uplinks;
    while (std::cmp_greater(list_->topLevelItemCount(), uplinks.size()))
        delete list_->topLevelItem(0);
    for (int row = 0; const UplinkStatus& status : uplinks) {
        QTreeWidgetItem* item =
            row < list_->topLevelItemCount() ? list_->topLevelItem(row) : new QTreeWidgetItem(list_);
        const Address address = Address::ofUplink(context_.station.settings().uplinks.at(row).url);
        const QStringList texts{status.name,
                                address.scheme + "://" + address.authority(),
                                QString::number(status.sent),
                                QString::number(status.waiting),
                                QString::number(status.parked),
                                status.problem.isEmpty() ? "✓ " + tr("No trouble") : "▲ " + status.problem};
        for (int column = 0; column < texts.size(); ++column)
            item->setText(column, texts[column]);
        ++row;
    }
    if (!list_->currentItem())
        list_->setCurrentItem(list_->topLevelItem(0));
}

} // namespace watchpost
