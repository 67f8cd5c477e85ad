#include "ui/settings/uplink_dialog.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/settings/merge.h"
#include "ui/settings/test_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

namespace watchpost {
namespace {

Async<TestPanel::Finding> testTarget(Station& station, UplinkSettings uplink) {
    co_await station.testUplink(std::move(uplink));
    co_return TestPanel::Finding{"✓ " + UplinkDialog::tr("The server let us in."), true};
}

} // namespace

UplinkDialog::UplinkDialog(Context& context, UplinkSettings original, QWidget* parent)
    : QDialog(parent), context_(context), original_(std::move(original)), form_(new QFormLayout),
      kind_(named(new QComboBox, "kind")), name_(named(new QLineEdit(original_.name), "name")),
      url_(named(new QLineEdit(original_.url), "url")), region_(new QLineEdit(original_.region)),
      tls_(new QCheckBox(tr("Use T&LS"))), bearer_(new QCheckBox(tr("The password is a &bearer token"))),
      live_(named(new QCheckBox(tr("Send e&vents while they happen")), "live")),
      backup_(named(new QCheckBox(tr("Keep a ba&ckup of the settings and events there")), "backup")),
      commands_(named(new QCheckBox(tr("&Obey its commands: mode, quiet and events")), "commands")),
      keepDays_(named(new QDoubleSpinBox, "uplinkKeepDays")), passphrase_(named(new QLineEdit, "passphrase")),
      passphraseNote_(
          makeParagraph(tr("Without one, whoever can read the server can read your events and settings, and a "
                           "restore cannot bring back any login. Write it down somewhere else."),
                        "quiet")) {
    setObjectName("uplinkDialog");
    setWindowTitle(original_.name.isEmpty() ? tr("Add uplink") : tr("Edit uplink"));
    kind_->addItems({tr("HTTP PUT or WebDAV"), tr("S3-compatible storage"), tr("MQTT broker")});
    tls_->setChecked(original_.tls);
    bearer_->setChecked(original_.auth == Auth::Bearer);
    form_->addRow(tr("&Kind"), kind_);
    form_->addRow(tr("&Address"), url_);
    form_->addRow(tr("&Name"), name_);
    login_.emplace(form_, original_.access);
    form_->addRow(tr("&Region"), region_);
    form_->addRow({}, tls_);
    form_->addRow({}, bearer_);
    live_->setChecked(original_.live || original_.name.isEmpty());
    backup_->setChecked(original_.backup);
    keepDays_->setRange(0, 36500);
    keepDays_->setDecimals(1);
    keepDays_->setSuffix(' ' + tr("days"));
    keepDays_->setSpecialValueText(tr("Never"));
    keepDays_->setValue(original_.keepDays);
    form_->addRow({}, live_);
    form_->addRow({}, backup_);
    passphrase_->setEchoMode(QLineEdit::PasswordEchoOnEdit);
    passphrase_->setPlaceholderText(tr("Encrypts the backup, on every uplink"));
    form_->addRow(tr("Passp&hrase"), passphrase_);
    form_->addRow({}, passphraseNote_);
    commands_->setChecked(original_.commands);
    form_->addRow({}, commands_);
    form_->addRow(tr("&Delete our files after"), keepDays_);
    form_->addRow(new TestPanel(*login_, [this] { return testTarget(context_.station, edited()); }));
    layOutDialog(this, form_, makeSaveRowThatWaits(this, [this](const SaveOutcome& done) { save(done); }));

    const auto followUrl = [this](const QString& url) {
        for (const auto& [scheme, kind] : {std::pair{"http", Web}, {"s3:", S3}, {"mqtt", Mqtt}}) {
            if (url.startsWith(scheme, Qt::CaseInsensitive))
                kind_->setCurrentIndex(kind);
        }
    };
    connect(url_, &QLineEdit::textChanged, this, followUrl);
    connect(url_, &QLineEdit::editingFinished, this, [this] { login_->takeLoginFrom(url_); });
    connect(kind_, &QComboBox::currentIndexChanged, this, &UplinkDialog::showKind);
    connect(backup_, &QCheckBox::toggled, this, &UplinkDialog::showKind);
    followUrl(original_.url);
    login_->takeLoginFrom(url_);
    showKind();
    placeWindow(this, {580, 640});
}

void UplinkDialog::showKind() {
    const int kind = kind_->currentIndex();
    url_->setPlaceholderText(
        QStringList{"https://nas.example/cameras/", "s3://storage.example/bucket", "mqtt://broker.example"}[kind]);
    static_cast<QLabel*>(form_->labelForField(login_->username))
        ->setText(kind == S3 ? tr("Access ke&y") : tr("&User name"));
    static_cast<QLabel*>(form_->labelForField(login_->password))
        ->setText(kind == S3 ? tr("S&ecret key") : tr("&Password"));
    form_->setRowVisible(region_, kind == S3);
    form_->setRowVisible(tls_, kind == S3);
    form_->setRowVisible(bearer_, kind == Web);
    form_->setRowVisible(commands_, kind == Mqtt);
    for (QWidget* row : std::initializer_list<QWidget*>{live_, backup_, keepDays_})
        form_->setRowVisible(row, kind != Mqtt);
    const bool offersPassphrase = kind != Mqtt && backup_->isChecked() && context_.isHome() &&
                                  context_.station.settings().backup == BackupSettings();
    form_->setRowVisible(passphrase_, offersPassphrase);
    form_->setRowVisible(passphraseNote_, offersPassphrase);
}

UplinkSettings UplinkDialog::edited() const {
    UplinkSettings uplink = original_; // A key that this dialog does not show keeps its value.
    uplink.name = name_->text().trimmed();
    uplink.url = url_->text().trimmed();
    uplink.access = login_->access();
    uplink.auth = bearer_->isChecked() && kind_->currentIndex() == Web ? Auth::Bearer : Auth::Basic;
    uplink.region = region_->text().trimmed();
    uplink.tls = tls_->isChecked();
    uplink.origin = Origin::File;
    static_cast<void>(Address::ofUplink(uplink.url));
    uplink.commands = uplink.isBroker() && commands_->isChecked();
    uplink.live = !uplink.isBroker() && live_->isChecked();
    uplink.backup = uplink.isBroker() || backup_->isChecked();
    uplink.keepDays = uplink.isBroker() ? 0 : keepDays_->value();
    if (uplink.name.isEmpty())
        uplink.name = context_.station.settings().freeNameFor(uplink.url);
    const Settings& station = context_.station.settings();
    const bool isIdTaken = std::ranges::count(station.uplinks, uplink.name, &UplinkSettings::id) > 0;
    const QString id =
        original_.name.isEmpty() ? (isIdTaken ? station.unused(uplink.name) : uplink.name) : original_.id();
    uplink.ownId = id == uplink.name && original_.ownId.isEmpty() ? QString() : id;
    return uplink;
}

void UplinkDialog::save(const SaveOutcome& done) {
    login_->takeLoginFrom(url_);
    const UplinkSettings uplink = edited();
    if (uplink.name != original_.name &&
        std::ranges::count(context_.station.settings().uplinks, uplink.name, &UplinkSettings::name) > 0)
        throw Fault(Fault::Step::Address, tr("another uplink is called %1").arg(uplink.name));
    // The uplink and the passphrase are saved in one change, so that not a byte leaves unencrypted.
    const QString passphrase = form_->isRowVisible(passphrase_) ? passphrase_->text() : QString();
    change_.make(
        [this, uplink, passphrase](Settings& settings) {
            mergeOrAdd(original_, uplink, settings.uplinks, &UplinkSettings::id);
            if (!passphrase.isEmpty())
                settings.backup = {passphrase};
        },
        done);
}

} // namespace watchpost
