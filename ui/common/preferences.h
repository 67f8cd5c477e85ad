// How the windows look. It is kept apart from the station's configuration, in window.ini.
#pragma once

#include "core/task.h"
#include "core/timeout.h"

#include <QVariantMap>

namespace watchpost {

class Preferences {
public:
    /// Reads the file, so make it before the event loop starts. Saving runs under the budget.
    explicit Preferences(Budget& saving);

    [[nodiscard]] QVariant value(const QString& key, const QVariant& otherwise = {}) const {
        return values_.value(key, otherwise);
    }
    void set(const QString& key, const QVariant& value);

private:
    Async<> save();

    Budget& saving_;
    QString path_;
    QVariantMap values_;
    bool unsaved_ = false;
    Task<> saver_;
};

} // namespace watchpost
