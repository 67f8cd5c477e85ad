// The data folder, the shape of the clips, and how long they are kept.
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
    StorageSettings storage_;
};

} // namespace watchpost
