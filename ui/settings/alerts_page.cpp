#include "ui/settings/alerts_page.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "core/finally.h"
#include "ui/settings/alert_dialog.h"
#include "ui/settings/entry_list.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace watchpost {

AlertsPage::AlertsPage(Context& context)
    : context_(context), url_(named(new QLineEdit(context.station.settings().heartbeat.url), "heartbeatUrl",
                                    tr("The heartbeat's address"))),
      every_(named(new QSpinBox, "heartbeatEvery", tr("Seconds between calls"))),
      heartbeat_(named(makeParagraph(), "heartbeatState")) {
    url_->setPlaceholderText("https://monitor.example/ping");
    every_->setRange(1, 86'400);
    every_->setPrefix(tr("every "));
    every_->setSuffix(" s");
    every_->setKeyboardTracking(false);
    every_->setValue(static_cast<int>(context.station.settings().heartbeat.every / 1s));
    connect(url_, &QLineEdit::editingFinished, this, &AlertsPage::saveHeartbeat);
    connect(every_, &QSpinBox::valueChanged, this, &AlertsPage::saveHeartbeat);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeParagraph(tr("An alert tells you of trouble that lasts, and of its end, and of what the "
                                       "cameras see. Changes here take effect at once."),
                                    "quiet"));
    layout->addWidget(buildList(), 1);
    layout->addSpacing(12);
    layout->addWidget(makeLabel(tr("Heartbeat"), "heading"));
    layout->addWidget(makeParagraph(
        tr("A dead station can send no alert. Watchpost calls this address while every camera that should record "
           "does, so that a monitor elsewhere can tell you when the calls stop."),
        "quiet"));
    layout->addLayout(makeRow(
        {url_, every_,
         named(makeButton(tr("Te&st"), this, [this] { testing_.start("test", testHeartbeat()); }), "testHeartbeat")}));
    layout->addWidget(heartbeat_);
    startTimer(500ms);
}

QWidget* AlertsPage::buildList() {
    Station& station = context_.station;
    const auto rows = [&station] {
        QList<QStringList> all;
        for (const AlertStatus& status : station.status().alerts) {
            const Address address = Address::ofAlert(station.settings().alerts.at(all.size()).url);
            all.push_back({status.name, address.scheme + "://" + address.authority(), QString::number(status.sent),
                           QString::number(status.waiting), QString::number(status.dropped),
                           stateInWords(status.problem)});
        }
        return all;
    };
    auto* list =
        new EntryList({.handle = "Alert",
                       .accessibleName = tr("Alerts"),
                       .headings = {tr("Name"), tr("Server"), tr("Sent"), tr("Waiting"), tr("Dropped"), tr("State")},
                       .rows = rows,
                       .add = [this] { openOwned(new AlertDialog(context_, {.format = AlertFormat::Ntfy}, this)); },
                       .edit =
                           [this](int row) {
                               openOwned(new AlertDialog(context_, context_.station.settings().alerts.at(row), this));
                           },
                       .remove =
                           [&station](int row) {
                               return station.change(
                                   [row](Settings& settings) { settings.alerts.erase(settings.alerts.begin() + row); });
                           }});
    connect(&station, &Station::settingsChanged, list, &EntryList::refresh);
    return list;
}

void AlertsPage::timerEvent(QTimerEvent* /*event*/) {
    if (const QString problem = context_.station.status().heartbeatProblem; shownProblem_ != problem) {
        shownProblem_ = problem;
        heartbeat_->setText(stateInWords(problem));
        setRole(heartbeat_, problem.isEmpty() ? "good" : "warning");
    }
}

void AlertsPage::saveHeartbeat() {
    const QString mistake = context_.station.change([this](Settings& settings) {
        settings.heartbeat = {url_->text().trimmed(), std::chrono::seconds(every_->value())};
    });
    heartbeat_->setText(mistake.isEmpty() ? QString() : tr("Not saved: %1.").arg(mistake));
    setRole(heartbeat_, "danger");
}

Async<> AlertsPage::testHeartbeat() {
    heartbeat_->setText(tr("Testing…"));
    setRole(heartbeat_, "quiet");
    const Result<ServerAnswer> called = co_await attempt(context_.station.testHeartbeat(url_->text()));
    heartbeat_->setText(called.ok() ? "✓ " + tr("The monitor answered: %1").arg(called.value().text)
                                    : "✕ " + explain(called.error()));
    setRole(heartbeat_, called.ok() ? "good" : "danger");
}

} // namespace watchpost
