// How the windows look. These preferences are kept in window.ini, apart from the station's configuration.
#pragma once

#include "core/task.h"
#include "core/timeout.h"

#include <QVariantMap>

namespace watchpost {

class Preferences {
public:
    /// The constructor reads the file, so call it before the event loop starts. Saving runs under the budget.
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
