#include "ui/configuration.h"

#include "camera/settings/config_file.h"
#include "core/finally.h"
#include "core/shield.h"
#include "ui/keyring.h"

#include <QSettings>
#include <QStandardPaths>

namespace watchpost {

namespace {

/// The keyring may be asking its owner for a password.
constexpr Duration timeToUnlock = 2min;

} // namespace

Configuration::Configuration(Station& station, QString path)
    : station_(station), path_(std::move(path)),
      preferencesPath_(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                       "/watchpost/window.ini") {
    const QSettings stored(preferencesPath_, QSettings::IniFormat);
    for (const QString& key : stored.allKeys())
        preferences_[key] = stored.value(key);
}

QString Configuration::change(const std::function<void(Settings&)>& edit) {
    Settings settings = station_.settings();
    edit(settings);
    // A dialog that was opened before the keyring answered knows nothing of its answer.
    const auto known = keyringPasswords();
    for (Access* login : settings.logins()) {
        if (login->awaitsKeyring() && known.contains(login->keyringId))
            login->password = known.at(login->keyringId);
    }
    const QByteArray text = formatConfig(settings);
    try {
        static_cast<void>(parseConfig(text, {}));
    } catch (const ConfigError& error) {
        return QString(error.what()).section(": ", 1);
    }
    settingsChanged_ |= text != formatConfig(station_.settings()) || !saveProblem_.isEmpty();
    station_.apply(std::move(settings));
    saveSoon();
    return {};
}

void Configuration::setPreference(const QString& key, const QVariant& value) {
    preferencesChanged_ |= std::exchange(preferences_[key], value) != value;
    saveSoon();
}

void Configuration::saveSoon() {
    if (saver_.done() && (settingsChanged_ || preferencesChanged_))
        saver_ = spawnShielded("saving the settings", save());
}

Async<> Configuration::save() {
    while (settingsChanged_ || preferencesChanged_) {
        if (std::exchange(settingsChanged_, false)) {
            const Result<> saved = co_await attempt(saveSettings());
            saveProblem_ = saved.ok() ? QString() : explain(saved.error());
        }
        if (std::exchange(preferencesChanged_, false)) {
            const auto write = [path = preferencesPath_, values = preferences_] {
                QSettings stored(path, QSettings::IniFormat);
                for (const auto& [key, value] : values.asKeyValueRange())
                    stored.setValue(key, value);
            };
            static_cast<void>(co_await attempt(waitFor("disk", 1s, onThread("window.ini", write))));
        }
    }
}

/// The file never names an entry that the keyring does not hold.
Async<> Configuration::saveSettings() {
    co_await writeKeyring();
    const auto named = keyringPasswords();
    co_await timeout("disk", Archive::diskLimit,
                     onThread("the configuration", std::bind_front(&saveConfig, station_.settings(), path_)));
    for (const auto& [id, password] : std::map(inKeyring_)) {
        if (!named.contains(id)) {
            inKeyring_.erase(id);
            static_cast<void>(co_await attempt(waitFor("keyring", 1s, keyring::erase(id))));
        }
    }
}

/// By their id.
std::map<QString, QString> Configuration::keyringPasswords() const {
    std::map<QString, QString> passwords;
    for (Settings settings = station_.settings(); const Access* login : settings.logins()) {
        if (!login->keyringId.isEmpty())
            passwords[login->keyringId] = login->password;
    }
    return passwords;
}

void Configuration::editLogin(const QString& keyringId, const std::function<void(Access&)>& edit) {
    Settings settings = station_.settings();
    for (Access* login : settings.logins()) {
        if (login->keyringId == keyringId)
            edit(*login);
    }
    station_.apply(std::move(settings));
}

Async<> Configuration::readKeyring() {
    for (const auto& [id, known] : keyringPasswords()) {
        const auto password = co_await attempt(waitFor("keyring", timeToUnlock, keyring::read(id)));
        if (password.ok()) // Otherwise the camera's tile says what it is missing.
            editLogin(id, [&](Access& login) { login.password = password.value(); });
    }
}

Async<> Configuration::writeKeyring() {
    const auto firstMissing = [this] {
        auto wanted = keyringPasswords();
        std::erase_if(wanted, [this](const auto& entry) { return inKeyring_.contains(entry.first); });
        return wanted.empty() ? std::nullopt : std::optional(*wanted.begin());
    };
    while (const auto entry = firstMissing()) {
        const Result<> stored =
            co_await attempt(waitFor("keyring", timeToUnlock, keyring::write(entry->first, entry->second)));
        if (stored.ok())
            inKeyring_.insert(*entry);
        else // With no keyring, the password goes into the file, which only its owner can read.
            editLogin(entry->first, [](Access& login) { login.keyringId.clear(); });
    }
}

} // namespace watchpost
