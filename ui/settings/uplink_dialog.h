// Adds an uplink, or edits one, with a form for each kind of server.
#pragma once

#include "ui/common/context.h"
#include "ui/settings/login_fields.h"

#include <QDialog>

class QCheckBox;
class QComboBox;

namespace watchpost {

class UplinkDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(UplinkDialog)
public:
    UplinkDialog(Context& context, UplinkSettings original, QWidget* parent);

private:
    enum Kind : std::uint8_t { Web, S3, Mqtt };

    void showKind();
    /// Throws a `Fault` for an address that cannot be one.
    [[nodiscard]] UplinkSettings edited() const;
    QString save();

    Context& context_;
    UplinkSettings original_;
    QFormLayout* form_;
    QComboBox* kind_;
    QLineEdit* name_;
    QLineEdit* url_;
    QLineEdit* region_;
    QCheckBox* tls_;
    QCheckBox* bearer_;
    std::optional<LoginFields> login_;
};

} // namespace watchpost
