#include "ui/review/range_dialogs.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "ui/common/progress_bar.h"
#include "ui/review/export_folder.h"
#include "ui/review/time_field.h"
#include "ui/settings/check_list.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QPlainTextEdit>

namespace watchpost {

WorkDialog::WorkDialog(SiteFootage& footage, const QString& verb, QWidget* parent)
    : QDialog(parent), footage_(footage), column_(new QVBoxLayout(this)), form_(new QFormLayout),
      report_(named(new QPlainTextEdit, "rangeReport", tr("Result"))),
      progress_(named(new ProgressBar, "rangeProgress", tr("Progress"))),
      go_(named(makeButton(verb, this, [this] { job_.start(windowTitle().toLower(), run()); }), "go")),
      close_(named(makeButton(tr("Cancel"), this, [this] { reject(); }), "cancel")) {
    report_->setReadOnly(true);
    report_->hide();
    column_->addLayout(form_);
    column_->addWidget(report_, 1);
    column_->addWidget(progress_);
    column_->addLayout(makeRow({stretch, close_, go_}));
    go_->setDefault(true);
}

void WorkDialog::setRunning(bool running) {
    go_->setEnabled(!running);
    close_->setText(running ? tr("Cancel") : tr("Close"));
    progress_->hide();
    report_->setVisible(running || !report_->document()->isEmpty());
}

void WorkDialog::reject() {
    if (go_->isEnabled()) {
        QDialog::reject();
        return;
    }
    job_.cancel();
    report_->appendPlainText(tr("Cancelled."));
    setRunning(false);
}

Async<> WorkDialog::run() {
    report_->clear();
    setRunning(true);
    const Result<> done = co_await attempt([this] { return work(); });
    if (!done.ok())
        report_->appendPlainText("✕ " + capitalised(explain(done.error())));
    setRunning(false);
}

Async<> WorkDialog::exportEach(std::vector<ExportRequest> requests) {
    int done = 0;
    for (const ExportRequest& request : requests) {
        const Result<Exported> exported = co_await attempt(footage_.exportRange(request, progress_->begin()));
        if (!exported.ok()) {
            report_->appendPlainText("✕ " + request.camera + ": " + explain(exported.error()));
            continue;
        }
        ++done;
        report_->appendPlainText("✓ " + exported.value().path);
        for (const QString& remark : exported.value().remarks)
            report_->appendPlainText("    " + remark);
    }
    if (requests.size() > 1)
        report_->setPlainText(tr("%1 of %2 exported.").arg(done).arg(requests.size()) + '\n' + report_->toPlainText());
}

RangeDialog::RangeDialog(SiteFootage& footage, const RangeChoice& choice, const QString& verb, QWidget* parent)
    : WorkDialog(footage, verb, parent), from_(named(new TimeField, "rangeFrom")), to_(named(new TimeField, "rangeTo")),
      cameras_(named(new CheckList, "rangeCameras")) {
    from_->setTime(choice.range.from);
    to_->setTime(choice.range.to);
    for (const QString& camera : choice.cameras)
        cameras_->add(camera, camera, choice.chosen.contains(camera));
    form_->addRow(tr("&From"), from_);
    form_->addRow(tr("&To"), to_);
    form_->addRow(tr("&Cameras"), cameras_);
    from_->setFocus();
    placeWindow(this, {640, 420});
}

Async<> RangeDialog::work() {
    const TimeRange range{from_->time(), to_->time()};
    if (range.length() <= 0 || cameras_->ticked().isEmpty())
        throw Fault(Fault::Step::Address, tr("choose a camera, and an end that is after the start"));
    return act(range, cameras_->ticked());
}

ExportDialog::ExportDialog(SiteFootage& footage, Preferences& preferences, const RangeChoice& choice, QWidget* parent)
    : RangeDialog(footage, choice, tr("&Export"), parent), folder_(new ExportFolder(preferences)),
      caption_(named(new QCheckBox(tr("&Burn in the date, the time and the camera")), "exportCaption")) {
    setWindowTitle(tr("Export"));
    form_->addRow(tr("Into"), folder_);
    form_->addRow(QString(), caption_);
    form_->addRow(
        QString(),
        makeParagraph(tr("For a file that shows one person and hides the rest, tick their visits under Search."),
                      "quiet"));
}

void ExportDialog::offerVisitorAlone(const std::function<void()>& chosen) {
    const auto choose = [this, chosen] {
        chosen();
        accept();
    };
    form_->insertRow(0, makeRow({makeLabel(tr("This export shows everybody.")), stretch,
                                 named(makeButton(tr("Only the &marked visitor…"), this, choose), "visitorAlone")}));
}

Async<> ExportDialog::act(TimeRange range, QStringList cameras) {
    std::vector<ExportRequest> requests;
    requests.reserve(cameras.size());
    for (const QString& camera : cameras)
        requests.push_back(
            {camera, range, folder_->takePathFor(camera, range.from), false, {.hasCaption = caption_->isChecked()}});
    return exportEach(std::move(requests));
}

ProtectDialog::ProtectDialog(SiteFootage& footage, const RangeChoice& choice, QWidget* parent)
    : RangeDialog(footage, choice, tr("&Protect"), parent), note_(named(new QLineEdit, "protectNote")) {
    setWindowTitle(tr("Protect from deletion"));
    note_->setMaxLength(ProtectedRange::longestNote);
    note_->setPlaceholderText(tr("Why it is kept"));
    form_->addRow(tr("&Note"), note_);
    note_->setFocus();
}

Async<> ProtectDialog::act(TimeRange range, QStringList cameras) {
    bool allProtected = true;
    // A camera with no footage in the range must not leave the other cameras unprotected.
    for (const QString& camera : cameras) {
        const Result<> done = co_await attempt(footage_.setProtected({camera, range, note_->text()}, true));
        report_->appendPlainText(camera + ": " + (done.ok() ? tr("protected") : explain(done.error())));
        allProtected &= done.ok();
    }
    if (allProtected)
        QMetaObject::invokeMethod(this, &QDialog::accept, Qt::QueuedConnection);
}

} // namespace watchpost
