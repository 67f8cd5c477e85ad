// Opens this station to other windows, and shows what those windows need in order to connect.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

#include <QCoreApplication>

class QLineEdit;

namespace watchpost {

class SharePage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(SharePage)

public:
    explicit SharePage(Context& home);

private:
    void timerEvent(QTimerEvent* event) override;
    void toggle();
    Async<> ask(std::optional<bool> shared);

    Context& home_;
    QPushButton* button_;
    QLabel* state_;
    QWidget* details_;
    QLabel* urls_;
    QLineEdit* password_;
    QLabel* pin_;
    QString failure_;
    Job job_;
};

} // namespace watchpost
