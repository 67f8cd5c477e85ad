// Brings a station back from the backup on its uplink.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"
#include "ui/settings/login_fields.h"

#include <QDialog>

namespace watchpost {

class ProgressBar;

class RestoreDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(RestoreDialog)
public:
    /// `review` opens Review.
    RestoreDialog(Context& context, std::function<void()> review, QWidget* parent);

private:
    Async<> restore();
    Async<> fetchModel();

    Context& context_;
    std::function<void()> review_;
    QLineEdit* url_;
    QLineEdit* station_;
    std::optional<LoginFields> login_;
    QLineEdit* passphrase_;
    QLineEdit* region_;
    ProgressBar* progress_;
    QLabel* outcome_;
    QPushButton* go_;
    QPushButton* trust_;
    QPushButton* model_;
    QStringList remarks_;
    QString untrustedPin_;
    bool isRestored_ = false;
    Job job_;
};

} // namespace watchpost
