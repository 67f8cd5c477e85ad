// The station's name, the shape of its clips, and how long they are kept.
#pragma once

#include "camera/settings/settings.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class Station;

class StoragePage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(StoragePage)
public:
    StoragePage(const Settings& settings, Station& station);

    void writeTo(Settings& settings) const;

private:
    QString station_;
    StorageSettings storage_;
};

} // namespace watchpost
