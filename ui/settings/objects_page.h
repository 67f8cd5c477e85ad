// Chooses or downloads the model that finds objects. A change applies at once.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

namespace watchpost {

class ProgressBar;

class ObjectsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ObjectsPage)

public:
    /// The brief form is for another page that needs a model.
    enum class Form : std::uint8_t { Whole, Brief };

    explicit ObjectsPage(Context& context, Form form = Form::Whole);

    ModelOffer offer;

private:
    void chooseFile();
    void askToDownload();
    Async<> download();
    Async<> testAndSetModel(QString path);
    void setModel(const QString& path);
    void showStatus(const QString& text, const char* role);
    void updateFromSettings();

    Station& station_;
    QLabel* model_;
    QLabel* note_;
    QPushButton* remove_;
    QPushButton* cancel_;
    ProgressBar* progress_;
    Job job_;
};

} // namespace watchpost
