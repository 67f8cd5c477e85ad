// Where a desktop keeps passwords for its station. Each call throws a `Fault` if there is no keyring, and the caller
// sets the deadline.
#pragma once

#include "core/async.h"

#include <QString>

namespace watchpost {

class Keyring {
public:
    virtual ~Keyring() = default;
    virtual Async<QString> read(QString id) = 0;
    virtual Async<> write(QString id, QString password) = 0;
    virtual Async<> erase(QString id) = 0;
};

} // namespace watchpost
