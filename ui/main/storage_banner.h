// The two questions about the archive that wait for the owner: a held deletion, and a disk that is missing. The banner
// shows the questions of the first station that has any.
#pragma once

#include "ui/common/stations.h"
#include "ui/common/widgets.h"

#include <QFrame>

namespace watchpost {

class StorageBanner final : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(StorageBanner)
public:
    /// `report` shows how an answer has ended.
    StorageBanner(Stations& stations, std::function<void(const QString&)> report);

private:
    void timerEvent(QTimerEvent* event) override;
    void askToDelete();
    void askToStartAfresh();
    void run(const char* name, const std::function<Async<QString>(Station&)>& answer);
    Async<> reportOn(std::shared_ptr<Station> remote, Async<QString> answer);

    Stations& stations_;
    std::function<void(const QString&)> report_;
    QString stationUrl_; ///< The URL of the station whose questions are on show.
    QLabel* text_;
    QPushButton* keep_;
    QPushButton* delete_;
    QPushButton* afresh_;
    Job answering_;
};

} // namespace watchpost
