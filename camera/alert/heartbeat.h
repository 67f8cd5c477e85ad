// Calls an address at an interval while every camera that should record does, so that a monitor elsewhere notices a
// station that is dead or not recording. Use it from the runtime's thread.
#pragma once

#include "camera/alert/letter.h"
#include "camera/model/events.h"
#include "camera/settings/budgets.h"
#include "camera/settings/settings.h"
#include "core/condition.h"

#include <set>

namespace watchpost {

class Heartbeat final : public QObject {
public:
    /// The settings must outlive the heartbeat.
    Heartbeat(const Settings& settings, EventBus& events, Budgets& budgets);

    void updateFromSettings() { changed_.notifyAll(); }
    /// Runs until cancelled.
    Async<> run();
    Async<Receipt> call(QString url);
    /// Why the heartbeat is not calling, or why the last call failed; empty if all is well.
    [[nodiscard]] QString problem() const;

private:
    /// Returns a sentence about a camera that should record, but is not recorded or cannot see.
    [[nodiscard]] std::optional<QString> cameraInTrouble() const;

    const Settings& settings_;
    EventBus& events_;
    Budgets& budgets_;
    std::set<QString> recording_;      ///< The ids of the cameras that have no outage.
    std::map<QString, QString> blind_; ///< The names of the blind cameras, by id.
    Condition changed_;
    QString failure_;
};

} // namespace watchpost
