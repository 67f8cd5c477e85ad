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

    /// Whether a running Watchpost holds the folder. Asking takes no lock, so it never turns a Watchpost away.
    [[nodiscard]] static bool inUse(const QString& path);

    /// Locks the folder, and makes it if need be. Throws a `Fault`, or `StoreRefused` if the folder was
    /// never locked before.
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
