#include "ui/settings/login_fields.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "ui/common/widgets.h"

#include <QFormLayout>
#include <QLineEdit>

namespace watchpost {

LoginFields::LoginFields(QFormLayout* form, Access access)
    : username(named(new QLineEdit(access.username), "username")),
      password(named(new QLineEdit(access.password), "password")), access_(std::move(access)) {
    password->setEchoMode(QLineEdit::Password);
    form->addRow(tr("&User name"), username);
    form->addRow(tr("&Password"), password);
}

void LoginFields::takeLoginFrom(QLineEdit* url) {
    Address address;
    try {
        address = Address::parse(url->text());
    } catch (const Fault&) {
        return; // Test and Save say what is wrong with the address.
    }
    if (address.username.isEmpty())
        return;
    username->setText(address.username);
    if (!address.password.isEmpty())
        password->setText(address.password);
    url->setText(address.url());
}

Access LoginFields::access() const {
    Access access = access_;
    access.username = username->text();
    if (access.password != password->text()) {
        access.password = password->text();
        access.passwordEnv.clear();
        access.keyringId = access.password.isEmpty() ? QString() : newKeyringId_;
    }
    return access;
}

} // namespace watchpost
