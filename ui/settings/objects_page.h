// Chooses or downloads the model that finds objects. A change holds at once.
#pragma once

#include "ui/context.h"
#include "ui/widgets.h"

namespace watchpost {

class ProgressBar;

class ObjectsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ObjectsPage)

public:
    explicit ObjectsPage(Context& context);

    ModelOffer offer;

private:
    void chooseFile();
    void askToDownload();
    Async<> download();
    Async<> use(QString path);
    void setModel(const QString& path);
    void finish(const QString& text, const char* role);
    void followSettings();

    Station& station_;
    QLabel* model_;
    QLabel* note_;
    QPushButton* remove_;
    QPushButton* cancel_;
    ProgressBar* progress_;
    Job job_;
};

} // namespace watchpost
