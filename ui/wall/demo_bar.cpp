#include "ui/wall/demo_bar.h"

#include "ui/common/widgets.h"

#include <QActionGroup>
#include <QComboBox>
#include <QDockWidget>

namespace watchpost {

DemoBar::DemoBar(Context& context, std::function<void()> addCamera, std::function<void()> restore)
    : QToolBar(tr("Demo")), context_(context),
      device_(named(new QComboBox, "demoDevice", tr("Demo camera or server"))) {
    setObjectName("demo");
    setMovable(false);
    addWidget(makeLabel(' ' + tr("These are demo cameras.") + ' ', "warning"));
    addWidget(makeLabel(tr("Break one, and watch the deadlines act:") + ' ', "quiet"));
    for (const char* name : DemoControls::names)
        device_->addItem(name);
    addWidget(device_);

    auto* group = new QActionGroup(this);
    for (const QString& text : {tr("Healthy"), tr("Slow"), tr("Stall"), tr("Drop")}) {
        const auto behaviour = static_cast<Behaviour>(behaviours_.size());
        behaviours_ << addAction(text, this, [this, behaviour] {
            context_.demo->setBehaviour(device_->currentText(), behaviour);
            if (std::cmp_equal(device_->currentIndex(), DemoControls::uploadServer))
                context_.station.requestSnapshots({}); // A server shows nothing until it is given something to take.
        });
        group->addAction(behaviours_.last())->setCheckable(true);
        behaviours_.last()->setShortcut(tr("Ctrl+%1").arg(behaviours_.size()));
    }

    auto* space = new QWidget;
    space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(space);
    addWidget(named(makeButton(tr("Restore…"), this, std::move(restore)), "restoreStation"));
    QPushButton* add = named(makeButton(tr("Add a real camera…"), this, std::move(addCamera)), "addRealCamera");
    setRole(add, "primary");
    addWidget(add);

    connect(device_, &QComboBox::currentIndexChanged, this, &DemoBar::showBehaviour);
    connect(&context.selection, &Selection::changed, this,
            [this] { device_->setCurrentText(context_.selection.camera()); });
    showBehaviour();
}

void DemoBar::showBehaviour() {
    behaviours_[static_cast<int>(context_.demo->behaviourOf(device_->currentText()))]->setChecked(true);
}

QToolBar* makeSceneBar(DemoControls& demo) {
    auto* bar = named(new QToolBar(DemoBar::tr("Scenes")), "scenes");
    bar->setMovable(false);
    bar->addWidget(makeLabel(' ' + DemoBar::tr("Or play a scene:") + ' ', "quiet"));
    for (std::size_t count = 0; const DemoControls::Scene& scene : demo.scenes()) {
        const auto play = [&demo, bar, number = count++] {
            bar->window()->findChild<QDockWidget*>()->show();
            demo.play(number);
        };
        QAction* action =
            named(bar->addAction(QCoreApplication::translate("Scenes", scene.title), bar, play), scene.title);
        action->setShortcut(DemoBar::tr("Alt+%1").arg(count));
        action->setToolTip(QCoreApplication::translate("Scenes", scene.story));
    }
    return bar;
}

} // namespace watchpost
