// The menu for home, away and quiet, in the toolbar and the tray. The menu's title shows the present state.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

#include <QCoreApplication>
#include <QMenu>

namespace watchpost {

class ModeMenu final : public QMenu {
    Q_DECLARE_TR_FUNCTIONS(ModeMenu)

public:
    /// `station` returns the station that the menu controls at the moment. The log names `by` as a change's author.
    ModeMenu(std::function<Context&()> station, QString by, QWidget* parent);

    std::function<void(const QString&)> onFailure = [](const auto&) {};

private:
    void timerEvent(QTimerEvent* event) override;
    void addQuietTimes(QMenu* menu, const QString& handle, const std::function<QString()>& camera);
    void start(const std::function<Async<>(Station&)>& change);
    Async<> make(std::shared_ptr<Station> remote, Async<> change);
    void refresh();

    std::function<Context&()> station_;
    QString by_;
    QAction* home_;
    QAction* away_;
    QMenu* oneCamera_;
    QAction* endQuiet_;
    QString shownIcon_;
    Job job_;
};

} // namespace watchpost
