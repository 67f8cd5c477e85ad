#include "ui/settings/entry_list.h"

#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTreeWidget>

namespace watchpost {

EntryList::EntryList(Setup setup)
    : setup_(std::move(setup)), list_(named(new QTreeWidget, setup_.handle.toLower() + 's', setup_.accessibleName)),
      buttons_(makeRow({named(makeButton(tr("A&dd…"), this, setup_.add), "add" + setup_.handle)})),
      problem_(named(makeParagraph({}, "danger"), setup_.handle.toLower() + "Problem")) {
    list_->setHeaderLabels(setup_.headings);
    list_->setRootIsDecorated(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    addButton("edit", tr("&Edit…"), setup_.edit);
    addButton("remove", tr("Re&move"), [this](int row) {
        const QString reason = setup_.remove(row);
        problem_->setText(tr("Not removed: %1.").arg(reason));
        problem_->setVisible(!reason.isEmpty());
    });
    buttons_->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(list_);
    layout->addWidget(problem_);
    layout->addLayout(buttons_);
    problem_->hide();
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this] { setup_.edit(list_->currentIndex().row()); });
    refresh();
    startTimer(500ms);
}

void EntryList::addButton(const QString& verb, const QString& text, std::function<void(int)> act) {
    QPushButton* button = makeButton(text, this, [this, act = std::move(act)] {
        refresh();
        if (list_->currentItem())
            act(list_->currentIndex().row());
    });
    button->setEnabled(list_->currentItem() != nullptr);
    buttons_->addWidget(needSelection_.emplace_back(named(button, verb + setup_.handle)));
}

void EntryList::refresh() {
    const QList<QStringList> rows = setup_.rows();
    while (list_->topLevelItemCount() > rows.size())
        delete list_->topLevelItem(0);
    for (int row = 0; row < rows.size(); ++row) {
        QTreeWidgetItem* item =
            row < list_->topLevelItemCount() ? list_->topLevelItem(row) : new QTreeWidgetItem(list_);
        for (int column = 0; column < rows[row].size(); ++column)
            item->setText(column, rows[row][column]);
    }
    if (!list_->currentItem())
        list_->setCurrentItem(list_->topLevelItem(0));
    for (QWidget* button : std::as_const(needSelection_))
        button->setEnabled(!rows.isEmpty());
}

QString stateInWords(const QString& problem) {
    return problem.isEmpty() ? "✓ " + EntryList::tr("No trouble") : "▲ " + problem;
}

} // namespace watchpost
