// How to be let in, and whom to trust.
#pragma once

#include <QString>

namespace watchpost {

struct Access {
    QString username;
    QString password;
    QString passwordEnv; ///< Names the variable that `password` was read from.
    QString keyringId;   ///< Names the keyring entry that `password` is read from.
    QString certificatePin;
    bool operator==(const Access&) const = default;

    [[nodiscard]] bool awaitsKeyring() const { return !keyringId.isEmpty() && password.isEmpty(); }
};

} // namespace watchpost
