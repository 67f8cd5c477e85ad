#include "ui/settings/restore_dialog.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "ui/common/progress_bar.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QUrl>

namespace watchpost {

RestoreDialog::RestoreDialog(Context& context, std::function<void()> review, QWidget* parent)
    : QDialog(parent), context_(context), review_(std::move(review)), url_(named(new QLineEdit, "url")),
      station_(named(new QLineEdit(Settings().stationName()), "stationName")),
      passphrase_(named(new QLineEdit, "passphrase")), progress_(new ProgressBar),
      outcome_(named(makeParagraph(), "restoreOutcome")) {
    setObjectName("restoreDialog");
    setWindowTitle(tr("Restore a station"));
    url_->setPlaceholderText(tr("https://nas.example/cameras/ or s3://storage.example/bucket"));
    passphrase_->setEchoMode(QLineEdit::Password);
    passphrase_->setPlaceholderText(tr("Only if the backup has one"));
    go_ = named(makeButton(tr("&Restore"), this,
                           [this] {
                               if (isRestored_) {
                                   review_();
                                   accept();
                               } else {
                                   job_.start("restoring", restore());
                               }
                           }),
                "go");
    go_->setDefault(true);
    setRole(go_, "primary");
    trust_ = makeButton(tr("&Trust this certificate"), this, [this] {
        login_->trust(untrustedPin_);
        job_.start("restoring", restore());
    });

    auto* form = new QFormLayout;
    form->addRow(
        makeParagraph(tr("This brings back the cameras, settings and events of a station that had an uplink. Its "
                         "footage stays on the server, and is fetched when you watch it."),
                      "quiet"));
    form->addRow(tr("Its uplink's &address"), url_);
    form->addRow(tr("The station's &name"), station_);
    login_.emplace(form, Access());
    form->addRow(tr("Pass&phrase"), passphrase_);
    form->addRow(progress_);
    form->addRow(outcome_);
    layOutDialog(this, form, makeRow({stretch, trust_, makeButton(tr("Close"), this, [this] { reject(); }), go_}));
    trust_->hide();
    progress_->hide();
    placeWindow(this, {620, 460});
}

Async<> RestoreDialog::restore() {
    login_->takeLoginFrom(url_);
    const QString address = url_->text().trimmed();
    const QString url = address.section('?', 0, 0) + '/' + QUrl::toPercentEncoding(station_->text().trimmed()) +
                        (address.contains('?') ? '?' + address.section('?', 1) : QString());
    go_->setEnabled(false);
    trust_->hide();
    outcome_->clear();
    const Result<QStringList> remarks =
        co_await attempt(context_.station.restore(url, login_->access(), passphrase_->text(), progress_->begin()));
    go_->setEnabled(true);
    progress_->hide();
    isRestored_ = remarks.ok();
    setRole(outcome_, isRestored_ ? "" : "danger");
    if (isRestored_) {
        outcome_->setText("✓ " + (QStringList(tr("The station is restored.")) + remarks.value()).join('\n'));
        go_->setText(tr("Open &Review"));
        go_->setFocus();
        co_return;
    }
    outcome_->setText("✕ " + capitalised(explain(remarks.error())));
    if (const auto untrusted = remarks.errorAs<UntrustedCertificate>()) {
        untrustedPin_ = untrusted->pin;
        trust_->show();
    }
}

} // namespace watchpost
