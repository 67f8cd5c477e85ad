// Every change that the user makes goes through here: it is checked, put to work at once, and saved off the GUI thread.
#pragma once

#include "camera/station/station.h"

#include <QVariantMap>

namespace watchpost {

class Configuration {
public:
    /// Reads the window's preferences, so make it before the event loop starts.
    Configuration(Station& station, QString path);

    /// Returns what is wrong with the change, which is then not made; empty on success.
    QString change(const std::function<void(Settings&)>& edit);

    /// Fetches the passwords that the settings name. A camera starts again as its own arrives.
    Async<> readKeyring();

    /// How the windows look. It is kept apart from the configuration, in window.ini.
    [[nodiscard]] QVariant preference(const QString& key, const QVariant& otherwise = {}) const {
        return preferences_.value(key, otherwise);
    }
    void setPreference(const QString& key, const QVariant& value);

    /// Why the last change is not on the disk, if it is not.
    [[nodiscard]] const QString& saveProblem() const { return saveProblem_; }

private:
    void saveSoon();
    Async<> save();
    Async<> saveSettings();
    Async<> writeKeyring();
    [[nodiscard]] std::map<QString, QString> keyringPasswords() const;
    void editLogin(const QString& keyringId, const std::function<void(Access&)>& edit);

    Station& station_;
    QString path_;
    QString preferencesPath_;
    QVariantMap preferences_;
    std::map<QString, QString> inKeyring_ = keyringPasswords();
    bool settingsChanged_ = false;
    bool preferencesChanged_ = false;
    QString saveProblem_;
    Task<> saver_;
};

} // namespace watchpost
