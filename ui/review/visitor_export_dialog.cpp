#include "ui/review/visitor_export_dialog.h"

#include "ui/review/export_folder.h"
#include "ui/review/export_preview.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QTabWidget>

namespace watchpost {

VisitorExportDialog::VisitorExportDialog(SiteFootage& footage, Preferences& preferences, const std::vector<Card>& cards,
                                         QWidget* parent)
    : WorkDialog(footage, tr("&Export"), parent),
      hide_(named(new QCheckBox(tr("H&ide everything but the ticked visitors")), "hideOthers")),
      sound_(named(new QCheckBox(tr("Keep the &sound, which may have other people's voices")), "keepSound")),
      caption_(named(new QCheckBox(tr("&Burn in the date, the time and the camera")), "exportCaption")),
      folder_(new ExportFolder(preferences)) {
    setObjectName("visitorExportDialog");
    setWindowTitle(tr("Export visitors"));
    auto* files = named(new QTabWidget, "exportFiles", tr("Files"));
    for (const VisitRange& range : search::rangesOf(cards)) {
        previews_.push_back(new ExportPreview(footage, range));
        files->addTab(previews_.back(),
                      literal(range.camera) +
                          QDateTime::fromMSecsSinceEpoch(range.range.from).toString(", MMM d HH:mm:ss"));
    }
    QLabel* advice =
        makeParagraph(tr("Each tab becomes a file. Play it to check that it shows the right person throughout. "
                         "Drag a rectangle on the picture to show an area too, with anyone who passes there."),
                      "quiet");
    column_->insertWidget(0, files, 6);
    column_->insertWidget(1, advice);
    form_->addRow(hide_);
    form_->addRow(sound_);
    form_->addRow(caption_);
    form_->addRow(tr("Into"), folder_);
    hide_->setChecked(true);
    connect(hide_, &QCheckBox::toggled, this, [this, advice](bool hides) {
        advice->setEnabled(hides);
        sound_->setEnabled(hides);
        sound_->setChecked(!hides);
    });
    const auto showEdits = [this] {
        for (ExportPreview* preview : previews_)
            preview->setEdits(hide_->isChecked(), caption_->isChecked());
    };
    for (const QCheckBox* box : {hide_, caption_})
        connect(box, &QCheckBox::toggled, this, showEdits);
    placeWindow(this, {860, 780});
}

Async<> VisitorExportDialog::work() {
    std::vector<ExportRequest> requests;
    for (const ExportPreview* preview : previews_) {
        const auto& [camera, range, cards] = preview->range();
        ExportEdits edits{
            .hidesOthers = hide_->isChecked(), .keepsSound = sound_->isChecked(), .hasCaption = caption_->isChecked()};
        if (edits.hidesOthers) {
            std::ranges::transform(cards, std::back_inserter(edits.visits), &Card::mark);
            edits.areas = preview->areas();
        }
        requests.push_back({camera, range, folder_->takePathFor(camera, range.from), false, edits});
    }
    return exportEach(std::move(requests));
}

} // namespace watchpost
