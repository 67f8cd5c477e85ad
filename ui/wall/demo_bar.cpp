#include "ui/wall/demo_bar.h"

#include "camera/demo/demo_server.h"
#include "ui/widgets.h"

#include <QActionGroup>
#include <QComboBox>

namespace watchpost {

DemoBar::DemoBar(Context& context, std::function<void()> addCamera)
    : QToolBar(tr("Demo")), context_(context),
      device_(named(new QComboBox, "demoDevice", tr("Demo camera or server"))) {
    setObjectName("demo");
    setMovable(false);
    addWidget(makeLabel(' ' + tr("These are demo cameras.") + ' ', "warning"));
    addWidget(makeLabel(tr("Break one, and watch the deadlines act:") + ' ', "quiet"));
    for (const char* name : DemoServer::names)
        device_->addItem(name);
    addWidget(device_);

    auto* group = new QActionGroup(this);
    for (const QString& text : {tr("Healthy"), tr("Slow"), tr("Stall"), tr("Drop")}) {
        const auto behaviour = static_cast<Behaviour>(behaviours_.size());
        behaviours_ << addAction(text, this, [this, behaviour] {
            context_.demo->setBehaviour(device_->currentText(), behaviour);
            if (std::cmp_equal(device_->currentIndex(), DemoServer::uploadServer))
                context_.station.requestSnapshots(); // A server shows nothing until it is given something to take.
        });
        group->addAction(behaviours_.last())->setCheckable(true);
    }

    auto* space = new QWidget;
    space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(space);
    QPushButton* add = named(makeButton(tr("Add a real camera…"), this, std::move(addCamera)), "addRealCamera");
    setRole(add, "primary");
    addWidget(add);

    connect(device_, &QComboBox::currentIndexChanged, this, &DemoBar::showBehaviour);
    context.selection.onChange.add(this, [this] { device_->setCurrentText(context_.selection.camera()); });
    showBehaviour();
}

void DemoBar::showBehaviour() {
    behaviours_[static_cast<int>(context_.demo->behaviourOf(device_->currentText()))]->setChecked(true);
}

} // namespace watchpost
