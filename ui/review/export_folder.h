// The field in which the owner chooses where exports go. It remembers the last folder.
#pragma once

#include "ui/common/preferences.h"
#include "ui/common/widgets.h"
#include "ui/review/time_field.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QDir>
#include <QPushButton>
#include <QUrl>

namespace watchpost {

class ExportFolder final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ExportFolder)
public:
    explicit ExportFolder(Preferences& preferences)
        : preferences_(preferences),
          field_(named(new QLineEdit(preferences.value("export_folder", QDir::homePath()).toString()), "exportFolder",
                       tr("Folder"))) {
        const auto choose = [this] {
            askForFolder(this, field_->text(), std::bind_front(&QLineEdit::setText, field_));
        };
        const auto showFolder = [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(field_->text())); };
        setLayout(
            makeRow({field_, makeButton(tr("C&hoose…"), this, choose), makeButton(tr("&Open"), this, showFolder)}));
        layout()->setContentsMargins({});
    }

    /// Returns the path for a camera's export, and makes the folder the usual one.
    QString takePathFor(const QString& camera, WallTime start) {
        const QDir folder(QDir::home().absoluteFilePath(field_->text().remove(QRegularExpression("^~/"))));
        preferences_.set("export_folder", folder.path());
        return folder.filePath(fileNameOf(camera, start) + ".mp4");
    }

private:
    Preferences& preferences_;
    QLineEdit* field_;
};

} // namespace watchpost
