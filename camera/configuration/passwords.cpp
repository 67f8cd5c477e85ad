#include "camera/configuration/passwords.h"

#include "core/finally.h"

namespace watchpost {
namespace {

/// The key is a password's id in the keyring.
std::map<QString, QString> keyringPasswordsOf(Settings settings) {
    std::map<QString, QString> passwords;
    for (const Access* login : settings.logins()) {
        if (!login->keyringId.isEmpty())
            passwords[login->keyringId] = login->password;
    }
    return passwords;
}

} // namespace

Passwords::Passwords(const Settings& settings, Apply apply, Keyring* keyring, Budgets& budgets)
    : settings_(settings), apply_(std::move(apply)), keyring_(keyring), budgets_(budgets) {}

void Passwords::noteStored(Settings settings) {
    stored_.clear();
    for (const auto& [id, password] : keyringPasswordsOf(std::move(settings)))
        stored_ << id;
}

void Passwords::fillIn(Settings& settings) const {
    const auto known = keyringPasswordsOf(settings_);
    for (Access* login : settings.logins()) {
        if (login->awaitsKeyring() && known.contains(login->keyringId))
            login->password = known.at(login->keyringId);
    }
}

void Passwords::editLogin(const QString& keyringId, const std::function<void(Access&)>& edit) {
    Settings settings = settings_;
    for (Access* login : settings.logins()) {
        if (login->keyringId == keyringId)
            edit(*login);
    }
    apply_(std::move(settings));
}

Async<> Passwords::fetch() {
    for (const auto& [id, known] : keyringPasswordsOf(settings_)) {
        if (!keyring_ || !known.isEmpty())
            continue;
        const auto password = co_await attempt(waitFor(budgets_[Limit::Keyring], keyring_->read(id)));
        if (password.ok()) // Otherwise the camera's tile says what it is missing.
            editLogin(id, [&](Access& login) { login.password = password.value(); });
    }
}

Async<bool> Passwords::store() {
    const auto firstMissing = [this] {
        auto wanted = keyringPasswordsOf(settings_);
        std::erase_if(wanted, [this](const auto& entry) { return stored_.contains(entry.first); });
        return wanted.empty() ? std::nullopt : std::optional(*wanted.begin());
    };
    const bool any = firstMissing().has_value();
    while (const auto entry = firstMissing()) {
        bool written = false;
        if (keyring_)
            written =
                (co_await attempt(waitFor(budgets_[Limit::Keyring], keyring_->write(entry->first, entry->second))))
                    .ok();
        if (written)
            stored_ << entry->first;
        else // The password goes into the file, which only its owner can read.
            editLogin(entry->first, [](Access& login) { login.keyringId.clear(); });
    }
    co_return any;
}

Async<> Passwords::eraseUnused(Settings saved) {
    const auto named = keyringPasswordsOf(std::move(saved));
    for (const QString& id : QStringList(stored_)) {
        if (keyring_ && !named.contains(id) && stored_.removeOne(id))
            static_cast<void>(co_await attempt(waitFor(budgets_[Limit::Passwords], keyring_->erase(id))));
    }
}

} // namespace watchpost
