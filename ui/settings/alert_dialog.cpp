#include "ui/settings/alert_dialog.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/settings/merge.h"
#include "ui/settings/alert_times_page.h"
#include "ui/settings/check_list.h"
#include "ui/settings/test_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTabWidget>

namespace watchpost {
namespace {

Async<TestPanel::Finding> sendTestAlert(Station& station, AlertSettings alert) {
    const ServerAnswer answer = co_await station.testAlert(std::move(alert));
    co_return TestPanel::Finding{
        "✓ " + AlertDialog::tr("The server took a test message (%1). See that it arrives.").arg(answer.text), true};
}

} // namespace

AlertDialog::AlertDialog(Context& context, AlertSettings original, QWidget* parent)
    : QDialog(parent), context_(context), original_(std::move(original)), form_(new QFormLayout),
      kind_(named(new QComboBox, "kind")), name_(named(new QLineEdit(original_.name), "name")),
      url_(named(new QLineEdit(original_.url), "url")), from_(named(new QLineEdit(original_.from), "from")),
      to_(named(new QLineEdit(original_.to.join(", ")), "to")),
      bearer_(new QCheckBox(tr("The password is a &bearer token"))),
      events_(named(new CheckList, "alertOn", tr("What to tell of"))),
      cameras_(named(new CheckList, "alertCameras", tr("Cameras"))),
      allCameras_(named(new QCheckBox(tr("All &cameras")), "allCameras")),
      after_(named(new QSpinBox, "after", tr("Trouble must last"))), attach_(named(new QComboBox, "attach")),
      times_(new AlertTimesPage(original_, context.station.settings())) {
    setObjectName("alertDialog");
    setWindowTitle(original_.name.isEmpty() ? tr("Add alert") : tr("Edit alert"));
    kind_->addItems({tr("Webhook, Slack or Mattermost"), tr("ntfy"), tr("Discord"), tr("Telegram"), tr("E-mail")});
    kind_->setCurrentIndex(original_.isMail() ? Mail : static_cast<int>(original_.format));
    bearer_->setChecked(original_.auth == Auth::Bearer);
    after_->setRange(0, 86'400);
    after_->setSuffix(" s");
    after_->setValue(static_cast<int>(original_.after / 1s));

    attach_->addItems({tr("Its picture"), tr("Its picture, and then a short video"), tr("Only words")});
    attach_->setCurrentIndex(static_cast<int>(original_.attach));

    auto* tabs = named(new QTabWidget, "alertTabs", windowTitle());
    tabs->addTab(makeScrolling(buildAddressPage()), tr("Wh&ere to"));
    tabs->addTab(makeScrolling(buildChoices()), tr("W&hich events"));
    tabs->addTab(makeScrolling(times_), tr("&When"));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs, 1);
    layout->addLayout(makeSaveRow(this, [this] { return save(); }));

    connect(url_, &QLineEdit::textChanged, this, [this](const QString& url) {
        if (url.startsWith("smtp", Qt::CaseInsensitive))
            kind_->setCurrentIndex(Mail);
    });
    connect(url_, &QLineEdit::editingFinished, this, [this] { login_->takeLoginFrom(url_); });
    connect(kind_, &QComboBox::currentIndexChanged, this, &AlertDialog::showKind);
    login_->takeLoginFrom(url_);
    showKind();
    placeWindow(this, {720, 680});
}

QWidget* AlertDialog::buildAddressPage() {
    auto* page = new QWidget;
    page->setLayout(form_);
    form_->addRow(tr("&Kind"), kind_);
    form_->addRow(tr("&Address"), url_);
    form_->addRow(tr("&Name"), name_);
    form_->addRow(tr("&From"), from_);
    form_->addRow(tr("T&o"), to_);
    login_.emplace(form_, original_.access);
    form_->addRow({}, bearer_);
    form_->addRow(tr("An e&vent brings"), attach_);
    form_->addRow(new TestPanel(*login_, [this] { return sendTestAlert(context_.station, edited()); }));
    return page;
}

QWidget* AlertDialog::buildChoices() {
    QStringList others = original_.on;
    for (const auto& [event, text] : {std::pair{"camera.lost", tr("A camera or station is lost, or unstable")},
                                      {"camera.blind", tr("A camera cannot see")},
                                      {"recording.stopped", tr("A camera is not being recorded")},
                                      {"disk.alarm", tr("The disk is in trouble")},
                                      {"uplink.down", tr("Uploads are failing")},
                                      {"offsite.late", tr("Events are late in reaching an uplink")},
                                      {"retention.paused", tr("Recordings are about to be deleted")},
                                      {"check.failed", tr("Something that is set up cannot work")},
                                      {"detection.behind", tr("The model is too slow to count visitors right")},
                                      {"motion.start", tr("Motion")},
                                      {"object.start", tr("A person or another object is seen")},
                                      {"line.crossed", tr("A line is crossed")},
                                      {"area.entered", tr("An area is entered")},
                                      {"area.loitering", tr("Someone loiters in an area")},
                                      {"trigger.start", tr("A command or a camera raises an event")}})
        events_->add(event, text, others.removeAll(event) > 0);
    for (const QString& event : std::as_const(others))
        events_->add(event, event, true);
    for (const CameraSettings& camera : context_.station.settings().cameras) {
        if (camera.origin == Origin::File)
            cameras_->add(camera.id(), camera.name, !original_.cameras || original_.cameras->contains(camera.id()));
    }
    connect(allCameras_, &QCheckBox::toggled, cameras_, &QWidget::setDisabled);
    allCameras_->setChecked(!original_.cameras);

    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->addWidget(makeLabel(tr("Tell me when")), 0, 0);
    grid->addWidget(allCameras_, 0, 1);
    grid->addWidget(events_, 1, 0);
    grid->addWidget(cameras_, 1, 1);
    grid->addLayout(makeRow({makeLabel(tr("Trouble must last")), after_, stretch}), 2, 0, 1, 2);
    return page;
}

void AlertDialog::showKind() {
    const int kind = kind_->currentIndex();
    url_->setPlaceholderText(QStringList{
        "https://alerts.example/hook", "https://ntfy.example/your-topic", "https://discord.com/api/webhooks/ID/TOKEN",
        "https://api.telegram.org/botTOKEN?chat_id=CHAT", "smtp://mail.example:587"}[kind]);
    form_->setRowVisible(from_, kind == Mail);
    form_->setRowVisible(to_, kind == Mail);
    form_->setRowVisible(bearer_, kind == Webhook || kind == Ntfy);
    form_->setRowVisible(attach_, kind != Webhook);
}

AlertSettings AlertDialog::edited() const {
    static const QRegularExpression separator("[,;\\s]+");
    const bool mail = kind_->currentIndex() == Mail;
    AlertSettings alert = original_; // A key that this dialog does not show keeps its value.
    alert.name = name_->text().trimmed();
    alert.url = url_->text().trimmed();
    alert.access = login_->access();
    alert.auth = bearer_->isChecked() && !mail ? Auth::Bearer : Auth::Basic;
    alert.format = mail ? AlertFormat::Json : static_cast<AlertFormat>(kind_->currentIndex());
    alert.on = events_->ticked();
    alert.after = std::chrono::seconds(after_->value());
    alert.cameras = allCameras_->isChecked() ? std::nullopt : std::optional(cameras_->ticked());
    alert.from = mail ? from_->text().trimmed() : QString();
    alert.to = mail ? to_->text().split(separator, Qt::SkipEmptyParts) : QStringList();
    alert.attach = static_cast<Attachment>(attach_->currentIndex());
    times_->applyTo(alert);
    // A user who limits an alert to some objects or places wants to hear of them, which needs an event of activity.
    static const QRegularExpression activity("^(motion|object|track|line|area)\\.");
    if ((!alert.labels.isEmpty() || !alert.places.isEmpty()) && alert.on.filter(activity).isEmpty())
        alert.on << "object.start";
    static_cast<void>(Address::ofAlert(alert.url));
    if (mail != alert.isMail())
        throw Fault(Fault::Step::Address, tr("only e-mail has an address that begins with smtp:// or smtps://"));
    if (alert.lacksTopic())
        throw Fault(Fault::Step::Address, tr("the address has no topic; add yours, as in https://ntfy.sh/your-topic"));
    if (mail && (alert.from.isEmpty() || alert.to.isEmpty()))
        throw Fault(Fault::Step::Address, tr("e-mail needs an address in From and in To"));
    if (alert.name.isEmpty())
        alert.name = kind_->currentIndex() == Webhook ? context_.station.settings().freeNameFor(alert.url)
                                                      : context_.station.settings().unused(kind_->currentText());
    return alert;
}

QString AlertDialog::save() {
    login_->takeLoginFrom(url_);
    const AlertSettings alert = edited();
    return context_.station.change(
        [&](Settings& settings) { mergeOrAdd(original_, alert, settings.alerts, &AlertSettings::name); });
}

} // namespace watchpost
