#include "ui/settings/objects_page.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "ui/common/progress_bar.h"

#include <QFileDialog>
#include <QMessageBox>

namespace watchpost {

ObjectsPage::ObjectsPage(Context& context, Form form)
    : station_(context.station), model_(named(makeParagraph(), "model")), note_(named(makeParagraph(), "modelNote")),
      remove_(named(makeButton(tr("Use &no model"), this, [this] { setModel({}); }), "removeModel")),
      cancel_(makeButton(tr("S&top"), this,
                         [this] {
                             job_.cancel();
                             showStatus(tr("Stopped."), "quiet");
                         })),
      progress_(named(new ProgressBar, "modelProgress", tr("Download"))) {
    setObjectName("objectsPage");
    auto* layout = new QVBoxLayout(this);
    QLabel* introduction =
        makeParagraph(tr("A model tells people and vehicles from rain, trees and headlights. It runs on this "
                         "station's own processor, and only where something moves. Each camera's dialog "
                         "says which objects count, and whether only those are recorded."),
                      "quiet");
    layout->addWidget(introduction);
    layout->addWidget(model_);
    layout->addLayout(makeRow(
        {named(makeButton(tr("&Choose a model…"), this, [this] { chooseFile(); }), "chooseModel"),
         named(makeButton(tr("&Download %1…").arg(offer.title), this, [this] { askToDownload(); }), "downloadModel"),
         remove_, nullptr}));
    layout->addLayout(makeRow({progress_, cancel_}));
    layout->addWidget(note_);
    if (form == Form::Whole) {
        layout->setSpacing(12);
        layout->addStretch();
    } else {
        layout->setContentsMargins({});
        for (QWidget* widget : std::initializer_list<QWidget*>{introduction, model_, remove_})
            widget->hide();
        showStatus("▲ " + tr("Places need a model, which finds people and vehicles."), "warning");
    }
    cancel_->hide();
    connect(&station_, &Station::settingsChanged, this, &ObjectsPage::updateFromSettings);
    updateFromSettings();
}

void ObjectsPage::updateFromSettings() {
    const QString& model = station_.settings().model;
    model_->setText(model.isEmpty() ? tr("There is no model, so all motion counts.") : tr("Model: %1").arg(model));
    remove_->setEnabled(!model.isEmpty());
}

void ObjectsPage::chooseFile() {
    auto* dialog =
        new QFileDialog(this, tr("Choose a model"), QDir::homePath(), tr("ONNX models (*.onnx);;All files (*)"));
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& path) { job_.start("trying a model", testAndSetModel(path)); });
    openOwned(dialog);
}

void ObjectsPage::askToDownload() {
    auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Download a model"), {}, QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setText(
        tr("Download %1?\n\nIt is Megvii's model, as a third party has exported it.\nSource: %2\nSize: %3\nLicence: %4")
            .arg(offer.title, offer.source, dataSize(offer.bytes), offer.licence));
    connect(named(question->addButton(tr("&Download"), QMessageBox::AcceptRole), "confirm"), &QPushButton::clicked,
            this, [this] { job_.start("downloading a model", download()); });
    openOwned(question);
}

Async<> ObjectsPage::download() {
    showStatus(tr("Downloading…"), "quiet");
    cancel_->show();
    const Result<QString> path = co_await attempt(station_.downloadModel(offer, progress_->begin()));
    if (path.ok())
        co_await testAndSetModel(path.value());
    else
        showStatus("✕ " + explain(path.error()), "danger");
}

Async<> ObjectsPage::testAndSetModel(QString path) {
    showStatus(tr("Trying the model…"), "quiet");
    const Result<> tried = co_await attempt(station_.testModel(path));
    if (tried.ok())
        setModel(path);
    else
        showStatus("✕ " + explain(tried.error()), "danger");
}

void ObjectsPage::setModel(const QString& path) {
    const QString problem = station_.change([&](Settings& settings) { settings.model = path; });
    if (!problem.isEmpty())
        showStatus("✕ " + problem, "danger");
    else
        showStatus(path.isEmpty() ? QString() : "✓ " + tr("The model works, and is in use for all cameras."), "good");
}

void ObjectsPage::showStatus(const QString& text, const char* role) {
    progress_->hide();
    cancel_->hide();
    note_->setText(text);
    setRole(note_, role);
}

} // namespace watchpost
