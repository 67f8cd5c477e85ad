// The menu's switch that starts Watchpost at login, through an entry in the desktop's autostart folder.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

#include <QAction>

namespace watchpost {

class AutostartAction final : public QAction {
    Q_DECLARE_TR_FUNCTIONS(AutostartAction)

public:
    /// The constructor looks for the entry on disk, so call it before the event loop starts.
    AutostartAction(Context& context, QStringList command, std::function<void(const QString&)> tellOfFailure,
                    QObject* parent);

private:
    Async<> save(bool on);

    Context& context_;
    QStringList command_;
    std::function<void(const QString&)> tellOfFailure_;
    QString path_;
    Job saving_;
};

} // namespace watchpost
