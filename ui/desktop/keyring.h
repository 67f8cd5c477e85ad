// The desktop's keyring, through QtKeychain.
#pragma once

#include "camera/contract/keyring.h"

namespace watchpost {

class DesktopKeyring final : public Keyring {
public:
    Async<QString> read(QString id) override;
    Async<> write(QString id, QString password) override;
    Async<> erase(QString id) override;
};

} // namespace watchpost
