// The station's computer. It starts and ends the real station as the program does, lets time pass, and meanwhile checks
// what can be seen only from inside: old pictures, late deadlines, shutdowns and growth.
#pragma once

#include "camera/station/local_station.h"
#include "tests/simulation/world/world.h"

namespace watchpost::simulated {

class Computer final : private ScopedObserver {
public:
    /// Stop the station before the computer is destroyed.
    explicit Computer(World& world) : world_(world) {}

    [[nodiscard]] QString configPath() const { return world_.home() + "/config.toml"; }
    /// Returns null while the station does not run.
    [[nodiscard]] LocalStation* station() const { return station_.get(); }

    /// Each of these calls does nothing where it does not apply, such as a second start.
    void start();
    /// The shutdown begins once the station has entered this many more deadlines.
    void shutDown(int afterWaits = 0);
    /// `how` is `Killed` or `PowerCut`. The crash comes at once, or at the trap's call to the disk.
    void crash(Fact how, std::optional<Disk::Trap> trap = {});
    void sleep(Time span, bool isAnnounced);
    void standStill(Time span);

    /// Returns early once `isOver` holds.
    void pass(Time span, const std::function<bool()>& isOver = {});

private:
    void scopeEntered(const Timeout& scope) override;
    void scopeLeft(const Timeout& scope) override;
    void diagnosed(const Diagnosis& diagnosis) override;

    void hear(const Event& event);
    void endProcess(bool losesPower);
    void takeStationApart();
    void checkPictures();
    void checkChecks();
    void checkMode();
    void checkGrowth();
    [[nodiscard]] bool wasHeldUp(Time within) const;

    World& world_;
    std::unique_ptr<LocalStation> station_;
    Task<> running_;
    int waitsEntered_ = 0;
    Time nextAlertCheck_{};
    qsizetype descriptorsBefore_ = 0;
};

} // namespace watchpost::simulated
