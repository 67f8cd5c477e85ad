#include "ui/common/preferences.h"

#include "core/finally.h"
#include "core/shield.h"
#include "core/thread_pool.h"

#include <QSettings>
#include <QStandardPaths>

namespace watchpost {

Preferences::Preferences(Budget& saving)
    : saving_(saving),
      path_(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/watchpost/window.ini") {
    const QSettings stored(path_, QSettings::IniFormat);
    for (const QString& key : stored.allKeys())
        values_[key] = stored.value(key);
}

void Preferences::set(const QString& key, const QVariant& value) {
    unsaved_ |= values_[key] != value;
    values_[key] = value;
    if (unsaved_ && saver_.done())
        saver_ = spawnShielded("saving the layout", save());
}

Async<> Preferences::save() {
    while (unsaved_) {
        unsaved_ = false;
        const auto write = [path = path_, values = values_] {
            QSettings stored(path, QSettings::IniFormat);
            for (const auto& [key, value] : values.asKeyValueRange())
                stored.setValue(key, value);
        };
        static_cast<void>(co_await attempt(waitFor(saving_, onPool("window.ini", write))));
    }
}

} // namespace watchpost
