// Adds an alert, or edits one, with a form for each way of sending.
#pragma once

#include "ui/common/context.h"
#include "ui/settings/login_fields.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace watchpost {

class CheckList;
class AlertTimesPage;

class AlertDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(AlertDialog)

public:
    AlertDialog(Context& context, AlertSettings original, QWidget* parent);

private:
    enum Kind : std::uint8_t { Webhook, Ntfy, Discord, Telegram, Mail }; // The kinds follow the order of `AlertFormat`.

    QWidget* buildAddressPage();
    QWidget* buildChoices();
    void showKind();
    /// Throws a `Fault` if the typed address is not valid.
    [[nodiscard]] AlertSettings edited() const;
    QString save();

    Context& context_;
    AlertSettings original_;
    QFormLayout* form_;
    QComboBox* kind_;
    QLineEdit* name_;
    QLineEdit* url_;
    QLineEdit* from_;
    QLineEdit* to_;
    QCheckBox* bearer_;
    CheckList* events_;
    CheckList* cameras_;
    QCheckBox* allCameras_;
    QSpinBox* after_;
    QComboBox* attach_;
    AlertTimesPage* times_;
    std::optional<LoginFields> login_;
};

} // namespace watchpost
