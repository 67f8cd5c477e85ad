#include "ui/wall/layout_menu.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QInputDialog>

namespace watchpost {

LayoutMenu::LayoutMenu(Wall& wall, Preferences& preferences, QWidget* parent)
    : QMenu(tr("&Layout"), parent), wall_(wall), preferences_(preferences) {
    setObjectName("layouts");
    setIcon(watchpost::icon("layout"));
    connect(this, &QMenu::aboutToShow, this, &LayoutMenu::rebuild);
    rebuild();
}

void LayoutMenu::rebuild() {
    clear();
    qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    for (const int columns : {0, 1, 2, 3, 4, 6, 8}) {
        const QString text = columns == 0 ? tr("Automatic") : tr("%1 across").arg(columns);
        QAction* action = addAction(text, this, [this, columns] { wall_.setColumns(columns); });
        action->setCheckable(true);
        action->setChecked(wall_.columns() == columns);
    }
    addSeparator();

    const QVariantMap saved = preferences_.value("layouts").toMap();
    auto* forget = new QMenu(tr("Forget"), this);
    for (const QString& name : saved.keys()) {
        addAction(literal(name), this, [this, layout = saved[name].toMap()] {
            wall_.setOrder(layout["order"].toStringList());
            wall_.setColumns(layout["columns"].toInt());
        });
        forget->addAction(literal(name), this, [this, name, rest = saved]() mutable {
            rest.remove(name);
            preferences_.set("layouts", rest);
        });
    }
    addAction(tr("Save this layout…"), this, &LayoutMenu::askForName);
    addMenu(forget)->setEnabled(!saved.isEmpty());
}

void LayoutMenu::askForName() {
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setWindowTitle(tr("Save layout"));
    dialog->setLabelText(tr("Name for this order and these columns:"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
        QVariantMap saved = preferences_.value("layouts").toMap();
        saved[name.trimmed().isEmpty() ? tr("Unnamed") : name.trimmed()] =
            QVariantMap{{"order", wall_.order()}, {"columns", wall_.columns()}};
        preferences_.set("layouts", saved);
    });
    openOwned(dialog);
}

} // namespace watchpost
