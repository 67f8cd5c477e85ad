#include "ui/review/range_dialogs.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "ui/common/progress_bar.h"
#include "ui/review/time_field.h"
#include "ui/settings/check_list.h"

#include <QDesktopServices>
#include <QDir>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QUrl>

namespace watchpost {

RangeDialog::RangeDialog(SiteFootage& footage, const RangeChoice& choice, const QString& verb, QWidget* parent)
    : QDialog(parent), footage_(footage), form_(new QFormLayout),
      progress_(named(new ProgressBar, "rangeProgress", tr("Progress"))),
      report_(named(new QPlainTextEdit, "rangeReport", tr("Result"))), from_(named(new TimeField, "rangeFrom")),
      to_(named(new TimeField, "rangeTo")), cameras_(named(new CheckList, "rangeCameras")),
      go_(named(makeButton(verb, this, [this] { job_.start(windowTitle().toLower(), run()); }), "go")),
      close_(named(makeButton(tr("Cancel"), this, [this] { reject(); }), "cancel")) {
    from_->setTime(choice.range.from);
    to_->setTime(choice.range.to);
    for (const QString& camera : choice.cameras)
        cameras_->add(camera, camera, choice.chosen.contains(camera));
    form_->addRow(tr("&From"), from_);
    form_->addRow(tr("&To"), to_);
    form_->addRow(tr("&Cameras"), cameras_);
    report_->setReadOnly(true);
    report_->hide();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form_);
    layout->addWidget(report_, 1);
    layout->addWidget(progress_);
    layout->addLayout(makeRow({stretch, close_, go_}));
    go_->setDefault(true);
    placeWindow(this, {640, 420});
}

void RangeDialog::setRunning(bool running) {
    go_->setEnabled(!running);
    close_->setText(running ? tr("Cancel") : tr("Close"));
    progress_->hide();
    report_->setVisible(running || !report_->document()->isEmpty());
}

void RangeDialog::reject() {
    if (go_->isEnabled()) {
        QDialog::reject();
        return;
    }
    job_.cancel();
    report_->appendPlainText(tr("Cancelled."));
    setRunning(false);
}

Async<> RangeDialog::run() {
    report_->clear();
    setRunning(true);
    const Result<> done = co_await attempt([this] {
        const TimeRange range{from_->time(), to_->time()};
        if (range.length() <= 0 || cameras_->ticked().isEmpty())
            throw Fault(Fault::Step::Address, tr("choose a camera, and an end that is after the start"));
        return act(range, cameras_->ticked());
    });
    if (!done.ok())
        report_->appendPlainText("✕ " + capitalised(explain(done.error())));
    setRunning(false);
}

ExportDialog::ExportDialog(SiteFootage& footage, Preferences& preferences, const RangeChoice& choice, QWidget* parent)
    : RangeDialog(footage, choice, tr("&Export"), parent), preferences_(preferences),
      folder_(named(new QLineEdit(preferences.value("export_folder", QDir::homePath()).toString()), "exportFolder",
                    tr("Folder"))) {
    setWindowTitle(tr("Export"));
    const auto choose = [this] { askForFolder(this, folder_->text(), std::bind_front(&QLineEdit::setText, folder_)); };
    const auto showFolder = [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(folder_->text())); };
    form_->addRow(tr("Into"), makeRow({folder_, makeButton(tr("C&hoose…"), this, choose),
                                       makeButton(tr("&Open"), this, showFolder)}));
}

Async<> ExportDialog::act(TimeRange range, QStringList cameras) {
    const QDir folder(QDir::home().absoluteFilePath(folder_->text().remove(QRegularExpression("^~/"))));
    preferences_.set("export_folder", folder.path());
    int done = 0;
    for (const QString& camera : cameras) {
        const QString path = folder.filePath(fileNameOf(camera, range.from) + ".mp4");
        const Result<Exported> exported =
            co_await attempt(footage_.exportRange({camera, range, path}, progress_->begin()));
        if (!exported.ok()) {
            report_->appendPlainText("✕ " + camera + ": " + explain(exported.error()));
            continue;
        }
        ++done;
        report_->appendPlainText("✓ " + exported.value().path);
        for (const QString& remark : exported.value().remarks)
            report_->appendPlainText("    " + remark);
    }
    if (cameras.size() > 1)
        report_->setPlainText(tr("%1 of %2 exported.").arg(done).arg(cameras.size()) + '\n' + report_->toPlainText());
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
