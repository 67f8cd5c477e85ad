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
      passphrase_(named(new QLineEdit, "passphrase")), region_(named(new QLineEdit, "region")),
      progress_(new ProgressBar), outcome_(named(makeParagraph(), "restoreOutcome")) {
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
    const ModelOffer offer;
    model_ = named(makeButton(tr("&Download %1").arg(offer.title), this,
                              [this] { job_.start("downloading a model", fetchModel()); }),
                   "downloadModel");
    region_->setPlaceholderText(tr("Only if the address does not tell"));

    auto* form = new QFormLayout;
    form->addRow(
        makeParagraph(tr("This brings back the cameras, settings and events of a station that had an uplink. Its "
                         "footage stays on the server, and is fetched when you watch it."),
                      "quiet"));
    form->addRow(tr("Its uplink's &address"), url_);
    form->addRow(tr("The station's &name"), station_);
    login_.emplace(form, Access());
    form->addRow(tr("Re&gion"), region_);
    form->addRow(tr("Pass&phrase"), passphrase_);
    form->addRow(progress_);
    form->addRow(outcome_);
    layOutDialog(this, form,
                 makeRow({model_, stretch, trust_, makeButton(tr("Close"), this, [this] { reject(); }), go_}));
    trust_->hide();
    model_->hide();
    progress_->hide();
    form->setRowVisible(region_, false);
    connect(url_, &QLineEdit::textChanged, this, [this, form](const QString& url) {
        form->setRowVisible(region_, url.trimmed().startsWith("s3:", Qt::CaseInsensitive));
    });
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
    const Result<QStringList> remarks = co_await attempt(context_.station.restore(
        url, login_->access(), passphrase_->text(), region_->text().trimmed(), progress_->begin()));
    go_->setEnabled(true);
    progress_->hide();
    isRestored_ = remarks.ok();
    setRole(outcome_, isRestored_ ? "" : "danger");
    if (isRestored_) {
        remarks_ = QStringList("✓ " + tr("The station is restored.")) + remarks.value();
        const bool needsModel = remarks_.removeOne(ModelOffer::neededAfterRestore);
        const ModelOffer offer;
        const QString aboutModel =
            tr("It had a model that tells people from rain. You can download %1 now (%2, %3, from %4), "
               "or choose another in Settings → Objects.")
                .arg(offer.title, dataSize(offer.bytes), offer.licence, offer.source);
        outcome_->setText((needsModel ? remarks_ + QStringList(aboutModel) : remarks_).join('\n'));
        model_->setVisible(needsModel);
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

Async<> RestoreDialog::fetchModel() {
    model_->setEnabled(false);
    const Result<> installed = co_await attempt([this]() -> Async<> {
        const QString path = co_await context_.station.downloadModel(ModelOffer(), progress_->begin());
        co_await context_.station.testModel(path);
        if (const QString problem = context_.station.change([&](Settings& settings) { settings.model = path; });
            !problem.isEmpty())
            throw Fault(Fault::Step::Address, problem);
    });
    progress_->hide();
    model_->setEnabled(true);
    model_->setVisible(!installed.ok());
    const QString line = installed.ok()
                             ? "✓ " + tr("The model works, and is in use.")
                             : "✕ " + tr("The model could not be downloaded: %1").arg(explain(installed.error()));
    outcome_->setText((remarks_ + QStringList(line)).join('\n'));
}

} // namespace watchpost
