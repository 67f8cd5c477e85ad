// Keeps the settings' passwords and the desktop's keyring in step. Use it from the runtime's thread.
#pragma once

#include "camera/contract/keyring.h"
#include "camera/settings/budgets.h"
#include "camera/settings/settings.h"

namespace watchpost {

class Passwords {
public:
    using Apply = std::function<void(Settings)>;

    /// With no keyring, a password that is kept in a keyring stays unknown, and a new password goes into the file.
    Passwords(const Settings& settings, Apply apply, Keyring* keyring, Budgets& budgets);

    /// Fills in the passwords that are known by now, since a dialog or a file may have been read before
    /// the keyring answered.
    void fillIn(Settings& settings) const;
    /// Fetches the passwords that the settings name but lack. A camera starts again when its own password arrives.
    Async<> fetch();
    /// Puts new passwords into the keyring. Call this before saving, so that the file never names an entry that the
    /// keyring does not hold. Returns false if there was no new password.
    Async<bool> store();
    /// Erases the keyring's entries that the saved settings do not name. Call this after saving.
    Async<> eraseUnused(Settings saved);
    /// Entries that the file names are in the keyring already. An entry that a hand edit drops is not erased.
    void noteStored(Settings settings);

private:
    void editLogin(const QString& keyringId, const std::function<void(Access&)>& edit);

    const Settings& settings_;
    Apply apply_;
    Keyring* keyring_;
    Budgets& budgets_;
    QStringList stored_;
};

} // namespace watchpost
