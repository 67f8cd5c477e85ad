// Says that the demo is running, and lets the user break it.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QToolBar>

class QComboBox;

namespace watchpost {

class DemoBar final : public QToolBar {
    Q_DECLARE_TR_FUNCTIONS(DemoBar)
public:
    /// The context must have a demo.
    DemoBar(Context& context, std::function<void()> addCamera, std::function<void()> restore);

private:
    void showBehaviour();

    Context& context_;
    QComboBox* device_;
    QList<QAction*> behaviours_;
};

/// Makes a toolbar with a button for each scene.
[[nodiscard]] QToolBar* makeSceneBar(DemoControls& demo);

} // namespace watchpost
