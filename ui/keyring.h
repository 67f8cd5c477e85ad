// The desktop's keyring. Each call throws a `Fault` if there is none, and the caller sets the deadline.
#pragma once

#include "core/async.h"

#include <QString>

namespace watchpost::keyring {

Async<QString> read(QString id);
Async<> write(QString id, QString password);
Async<> erase(QString id);

} // namespace watchpost::keyring
