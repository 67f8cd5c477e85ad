// The first failed check of any station, with the button that mends it.
#pragma once

#include "ui/common/stations.h"
#include "ui/common/widgets.h"

#include <QFrame>

namespace watchpost {

class CheckBanner final : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(CheckBanner)
public:
    explicit CheckBanner(Stations& stations);

private:
    void timerEvent(QTimerEvent* event) override;
    /// Does nothing if the station has left the window meanwhile.
    void withStation(const std::function<void(Context&)>& act) const;

    Stations& stations_;
    QString stationUrl_;
    Check shown_;
    QLabel* text_;
    QPushButton* mend_;
    QPushButton* showAll_;
};

} // namespace watchpost
