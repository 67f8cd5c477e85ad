// Keeps the computer awake while cameras record, and has the station close its clips if it goes to sleep all the same.
#pragma once

#include "camera/station/local_station.h"

namespace watchpost {

/// Use it from the runtime's thread, and let its task end before it goes.
class SleepGuard final : public QObject {
    Q_OBJECT
public:
    explicit SleepGuard(LocalStation& station);

    /// Runs until cancelled. A machine with no logind has nothing to do.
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
