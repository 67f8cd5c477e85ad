// Chooses the wall's columns, and saves and recalls arrangements by name.
#pragma once

#include "ui/wall/wall.h"

#include <QMenu>

namespace watchpost {

class LayoutMenu final : public QMenu {
    Q_DECLARE_TR_FUNCTIONS(LayoutMenu)
public:
    LayoutMenu(Wall& wall, Preferences& preferences, QWidget* parent);

private:
    void rebuild();
    void askForName();

    Wall& wall_;
    Preferences& preferences_;
};

} // namespace watchpost
