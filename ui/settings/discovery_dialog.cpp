#include "ui/settings/discovery_dialog.h"

#include "camera/base/fault.h"
#include "core/finally.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QUrl>

namespace watchpost {
namespace {

QString textOf(QSize size) { return QString("%1×%2").arg(size.width()).arg(size.height()); }

} // namespace

DiscoveryDialog::DiscoveryDialog(Station& station, const Access& access, Chosen chosen, QWidget* parent)
    : QDialog(parent), station_(station), devices_(named(new QListWidget, "devices", tr("Devices"))),
      channels_(named(new QListWidget, "channels", tr("Streams"))), address_(named(new QLineEdit, "address")),
      note_(named(makeParagraph({}, "quiet"), "discoveryNote")) {
    setWindowTitle(tr("Find cameras"));
    setObjectName("discoveryDialog");
    address_->setPlaceholderText(tr("Pick a device above, or type its host and port"));
    auto* form = new QFormLayout;
    form->addRow(
        makeRow({named(makeButton(tr("&Search the network"), this, [this] { job_.start("finding cameras", search()); }),
                       "searchNetwork"),
                 nullptr}));
    form->addRow(devices_);
    form->addRow(tr("&Address"), address_);
    login_.emplace(form, access);
    form->addRow(
        makeRow({named(makeButton(tr("&Get its streams"), this, [this] { job_.start("asking a camera", query()); }),
                       "getStreams"),
                 nullptr}));
    form->addRow(channels_);
    form->addRow(note_);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* use = named(buttons->addButton(tr("Use these streams"), QDialogButtonBox::AcceptRole), "useStreams");
    use->setEnabled(false);
    QPushButton* all =
        named(buttons->addButton(tr("Add all channels"), QDialogButtonBox::AcceptRole), "addAllChannels");
    all->setEnabled(false);
    use->setDefault(true);
    layOutDialog(this, form, makeRow({buttons}));
    connect(channels_, &QListWidget::currentRowChanged, use, [this, use, all](int row) {
        use->setEnabled(row >= 0);
        all->setEnabled(row >= 0 && found_.size() > 1);
    });
    connect(devices_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item)
            address_->setText(item->data(Qt::UserRole).toString());
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    for (QPushButton* button : {use, all})
        connect(button, &QPushButton::clicked, this, [this, chosen, takesAll = button == all] {
            accept();
            chosen(takesAll ? found_ : std::vector{found_.at(channels_->currentRow())}, login_->access());
        });
    placeWindow(this, {540, 520});
}

void DiscoveryDialog::say(const QString& text, const char* role) {
    note_->setText(text);
    setRole(note_, role);
}

Async<> DiscoveryDialog::search() {
    say(tr("Searching…"));
    devices_->clear();
    const auto devices = co_await attempt(station_.findDevices());
    if (!devices.ok()) {
        say(explain(devices.error()), "danger");
        co_return;
    }
    for (const FoundDevice& device : devices.value())
        (new QListWidgetItem(QUrl(device.serviceUrl).host() + "   " + device.name, devices_))
            ->setData(Qt::UserRole, device.serviceUrl);
    devices_->setCurrentRow(0);
    say(devices_->count() > 0 ? tr("Pick a device, and enter its login.")
                              : tr("No camera answered. Switch on ONVIF in the camera, or type its address."));
}

Async<> DiscoveryDialog::query() {
    say(tr("Asking the camera…"));
    channels_->clear();
    const auto channels = co_await attempt(station_.askForStreams(address_->text(), login_->access()));
    if (!channels.ok()) {
        say(explain(channels.error()), "danger");
        co_return;
    }
    found_ = channels.value();
    for (const OnvifChannel& channel : found_) {
        const QString sub = channel.subUrl.isEmpty() ? QString() : tr(", sub-stream %1").arg(textOf(channel.subSize));
        channels_->addItem(tr("Channel %1: main stream %2").arg(channels_->count() + 1).arg(textOf(channel.mainSize)) +
                           sub + (channel.canBeSteered ? tr(", can be steered") : QString()) +
                           (channel.hasEvents ? tr(", has its own events") : QString()));
    }
    channels_->setCurrentRow(0);
    say({});
}

} // namespace watchpost
