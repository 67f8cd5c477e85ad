#include "ui/configuration.h"

#include "camera/settings/config_file.h"
#include "core/finally.h"
#include "core/shield.h"

#include <QSettings>
#include <QStandardPaths>

namespace watchpost {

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
}

} // namespace watchpost
