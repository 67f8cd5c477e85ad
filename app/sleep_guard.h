// Keeps the computer awake while cameras record, and has the station close its clips if it goes to sleep all the same.
#pragma once

#include "camera/station/local_station.h"

namespace watchpost {

/// Use the guard from the runtime's thread, and let its task end before the guard is destroyed.
class SleepGuard final : public QObject {
    Q_OBJECT
public:
    explicit SleepGuard(LocalStation& station);

    /// Runs until cancelled. On a machine with no logind, the guard has nothing to do.
    Async<> run();

private slots:
    void prepareForSleep(bool starting);

private:
    class Locks;

    Async<> holdWhileRecording();
    Async<> sleepThrough(std::shared_ptr<Locks> locks);
    [[nodiscard]] bool camerasRecord() const;

    LocalStation& station_;
    Condition changed_;
    bool sleeping_ = false;
    bool toldOfRefusal_ = false;
};

} // namespace watchpost
