// The windows of the Help menu.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

/// Lists the keys of its parent's actions, and those that belong to no action.
class KeysWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(KeysWindow)

public:
    KeysWindow(Context& context, QWidget* parent);
};

/// The pages of docs/, which are built into the program.
class ManualWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ManualWindow)

public:
    ManualWindow(Context& context, QWidget* parent);
};

} // namespace watchpost
