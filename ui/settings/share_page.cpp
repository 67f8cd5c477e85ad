#include "ui/settings/share_page.h"

#include "camera/base/fault.h"
#include "core/finally.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>

namespace watchpost {

SharePage::SharePage(Context& home)
    : home_(home), button_(named(makeButton(tr("&Share this station"), this, [this] { toggle(); }), "share")),
      state_(named(makeParagraph(), "shareState")), details_(new QWidget), urls_(named(makeParagraph(), "shareUrls")),
      password_(named(new QLineEdit, "sharePassword", tr("Password"))), pin_(named(makeParagraph(), "sharePin")) {
    password_->setReadOnly(true);
    password_->setEchoMode(QLineEdit::Password);
    auto* reveal = named(new QCheckBox(tr("S&how")), "showPassword");
    connect(reveal, &QCheckBox::toggled, this,
            [this](bool on) { password_->setEchoMode(on ? QLineEdit::Normal : QLineEdit::Password); });
    for (QLabel* label : {urls_, pin_})
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* form = new QFormLayout(details_);
    form->setContentsMargins({});
    form->addRow(makeParagraph(
        tr("On the other computer, choose Station → Add station, and enter one of these addresses and the "
           "password. Press Test there, and trust the certificate if it has this pin."),
        "quiet"));
    form->addRow(tr("Address"), urls_);
    form->addRow(tr("Password"), makeRow({password_, reveal, makeButton(tr("&Copy"), this, [this] {
                                              QGuiApplication::clipboard()->setText(password_->text());
                                          })}));
    form->addRow(tr("Certificate pin"), pin_);

    auto* column = new QVBoxLayout(this);
    column->addWidget(makeLabel(tr("Share this station"), "heading"));
    column->addWidget(
        makeParagraph(tr("Watchpost on another computer can then show these cameras, review their footage and change "
                         "their settings. The connection is encrypted, and needs a password."),
                      "quiet"));
    column->addLayout(makeRow({button_, stretch}));
    column->addWidget(state_);
    column->addWidget(details_);
    column->addStretch();
    details_->hide();
    job_.start("sharing", ask(std::nullopt));
    startTimer(500ms);
}

void SharePage::toggle() {
    if (details_->isHidden()) {
        job_.start("sharing", ask(true));
        return;
    }
    askToConfirm(this,
                 {.title = tr("Stop sharing"),
                  .text = tr("Other windows and programs lose this station, and its password is forgotten."),
                  .verb = tr("&Stop sharing")},
                 [this] { job_.start("sharing", ask(false)); });
}

Async<> SharePage::ask(std::optional<bool> shared) {
    const Result<Sharing> told = co_await attempt(home_.station.share(shared));
    failure_ = told.ok() ? QString() : explain(told.error());
    if (!told.ok())
        co_return;
    const Sharing& sharing = told.value();
    details_->setHidden(sharing.urls.isEmpty());
    button_->setText(sharing.urls.isEmpty() ? tr("&Share this station") : tr("&Stop sharing…"));
    urls_->setText(sharing.urls.join('\n'));
    password_->setText(sharing.password);
    pin_->setText(sharing.certificatePin.isEmpty() ? tr("None, since it does not use TLS") : sharing.certificatePin);
}

void SharePage::timerEvent(QTimerEvent* /*event*/) {
    const QString problem = failure_.isEmpty() ? home_.station.status().apiProblem : failure_;
    const QString well = details_->isHidden() ? tr("It is not shared.") : "✓ " + tr("It is shared.");
    if (const QString text = problem.isEmpty() ? well : "✕ " + capitalised(problem); text != state_->text()) {
        state_->setText(text);
        setRole(state_, problem.isEmpty() ? "quiet" : "danger");
    }
}

} // namespace watchpost
