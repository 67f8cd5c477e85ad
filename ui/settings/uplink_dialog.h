// Adds an uplink, or edits one, with a form for each kind of server.
#pragma once

#include "ui/common/context.h"
#include "ui/settings/login_fields.h"
#include "ui/settings/settings_change.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace watchpost {

class UplinkDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(UplinkDialog)
public:
    UplinkDialog(Context& context, UplinkSettings original, QWidget* parent);

private:
    enum Kind : std::uint8_t { Web, S3, Mqtt };

    void showKind();
    /// Throws a `Fault` if the typed address is not valid.
    [[nodiscard]] UplinkSettings edited() const;
    void save(const SaveOutcome& done);

    Context& context_;
    UplinkSettings original_;
    QFormLayout* form_;
    QComboBox* kind_;
    QLineEdit* name_;
    QLineEdit* url_;
    QLineEdit* region_;
    QCheckBox* tls_;
    QCheckBox* bearer_;
    QCheckBox* live_;
    QCheckBox* backup_;
    QCheckBox* commands_;
    QDoubleSpinBox* keepDays_;
    QLineEdit* passphrase_;
    QLabel* passphraseNote_;
    SettingsChange change_{context_.station, *this};
    std::optional<LoginFields> login_;
};

} // namespace watchpost
