// The other stations that this window shows, and how each is doing.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class StationsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(StationsPage)

public:
    explicit StationsPage(Context& home);
};

} // namespace watchpost
