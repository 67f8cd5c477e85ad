// The login for a camera or a server, and the certificate to trust.
#pragma once

#include "camera/base/fields.h"

namespace watchpost {

struct Access {
    // clang-format off
    WATCHPOST_KEYS(
        (QString, username, {}, "username", .text = Key::Text::Verbatim, .secret = true, .restarts = true),
        (QString, password, {}, "password", .text = Key::Text::Verbatim, .secret = true, .restarts = true),
        // `passwordEnv` and `keyringId` name the variable or the keyring entry that the password is read from.
        (QString, passwordEnv, {}, "password_env"),
        (QString, keyringId, {}, "password_keyring"),
        (QString, certificatePin, {}, "certificate_pin", .restarts = true))
    // clang-format on

    bool operator==(const Access&) const = default;

    [[nodiscard]] bool awaitsKeyring() const { return !keyringId.isEmpty() && password.isEmpty(); }
};

} // namespace watchpost
