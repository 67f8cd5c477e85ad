// The lock on the data folder, and the question of whether its path still leads there. Calls block; the caller does
// the locking.
#pragma once

#include "camera/base/descriptor.h"

#include <QString>

#include <stdexcept>

namespace watchpost {

/// The folder cannot be used at all, and waiting will not help.
class StoreRefused final : public std::runtime_error {
public:
    explicit StoreRefused(const QString& why) : std::runtime_error(why.toStdString()) {}
};

class DataFolder {
public:
    explicit DataFolder(QString path) : path_(std::move(path)) {}

    /// Whether a running Watchpost holds it. Asking takes no lock, so it never turns one away.
    [[nodiscard]] static bool inUse(const QString& path);

    /// Makes the folder if need be. Throws a `Fault`, or the first time `StoreRefused`.
    void lock();
    void unlock() { lock_ = Descriptor(); }
    [[nodiscard]] bool locked() const { return lock_.valid(); }
    [[nodiscard]] bool stillThere() const;

private:
    [[noreturn]] void refuse(const QString& why) const;

    QString path_;
    Descriptor lock_;
    bool wasLocked_ = false;
};

} // namespace watchpost
