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

Async<> Configuration::saveSettings() {
    co_await timeout("disk", Archive::diskLimit,
                     onThread("the configuration", std::bind_front(&saveConfig, station_.settings(), path_)));
    co_await writeKeyring();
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
    change([&](Settings& settings) {
        for (Access* login : settings.logins()) {
            if (login->keyringId == keyringId)
                edit(*login);
        }
    });
}

Async<> Configuration::readKeyring() {
    for (const auto& [id, known] : keyringPasswords()) {
        const auto password = co_await attempt(waitFor("keyring", timeToUnlock, keyring::read(id)));
        if (password.ok()) // Otherwise the camera's tile says what it is missing.
            editLogin(id, [&](Access& login) { login.password = password.value(); });
    }
}

Async<> Configuration::writeKeyring() {
    const auto wanted = keyringPasswords();
    for (const auto& [id, password] : wanted) {
        if (inKeyring_.contains(id))
            continue;
        const Result<> stored = co_await attempt(waitFor("keyring", timeToUnlock, keyring::write(id, password)));
        if (stored.ok())
            inKeyring_[id] = password;
        else // With no keyring, the password goes into the file, which only its owner can read.
            editLogin(id, [](Access& login) { login.keyringId.clear(); });
    }
    for (const auto& [id, password] : std::map(inKeyring_)) {
        if (!wanted.contains(id)) {
            inKeyring_.erase(id);
            static_cast<void>(co_await attempt(waitFor("keyring", 1s, keyring::erase(id))));
        }
    }
}

} // namespace watchpost
