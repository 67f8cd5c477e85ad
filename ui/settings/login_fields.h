// The user name and password of a camera or an uplink.
#pragma once

#include "camera/settings/settings.h"

#include <QCoreApplication>
#include <QUuid>

class QFormLayout;
class QLineEdit;

namespace watchpost {

class LoginFields {
    Q_DECLARE_TR_FUNCTIONS(LoginFields)
public:
    LoginFields(QFormLayout* form, Access access);

    /// Moves a login out of a pasted URL into the fields, so that the login is neither shown nor saved in the URL.
    void takeLoginFrom(QLineEdit* url);
    void trust(const QString& certificatePin) { access_.certificatePin = certificatePin; }
    /// A password that was typed here is bound for the keyring. A password from the file or a variable stays there.
    [[nodiscard]] Access access() const;

    QLineEdit* const username;
    QLineEdit* const password;

private:
    Access access_;
    QString newKeyringId_ = QUuid::createUuid().toString(QUuid::WithoutBraces);
};

} // namespace watchpost
