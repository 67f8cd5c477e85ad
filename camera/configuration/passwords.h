// Keeps the settings' passwords and the desktop's keyring in step. Use it from the runtime's thread.
#pragma once

#include "camera/contract/keyring.h"
#include "camera/settings/budgets.h"
#include "camera/settings/settings.h"

namespace watchpost {

class Passwords {
public:
    using Apply = std::function<void(Settings)>;

    /// With no keyring, a password that is in one stays unknown, and a new one goes into the file.
    Passwords(const Settings& settings, Apply apply, Keyring* keyring, Budgets& budgets);

    /// A dialog or a file that was read before the keyring answered knows nothing of its answer.
    void fillIn(Settings& settings) const;
    /// Fetches those that the settings name and lack. A camera starts again as its own arrives.
    Async<> fetch();
    /// Before saving, so that the file never names an entry that the keyring does not hold. False if there was none.
    Async<bool> store();
    /// After saving: erases the entries that the saved settings do not name.
    Async<> eraseUnused(Settings saved);
    /// Entries that the file names are in the keyring already. One that a hand edit drops is not erased.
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
