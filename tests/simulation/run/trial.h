// Plays one history on the real station, and audits it.
#pragma once

#include "tests/simulation/run/history.h"
#include "tests/simulation/run/owner.h"

namespace watchpost::simulated {

class Trial {
public:
    /// Once all trouble has ended, all must be well again within this time. A file that a server has lost
    /// again at once waits longest.
    static constexpr Time timeToRecover = 90min;

    /// A history is refused once it would keep the station running for longer than `longestRun`.
    Trial(quint32 seed, const QString& folder, Time longestRun) : world(seed, folder), longestRun_(longestRun) {}

    /// Plays the steps, ends every trouble, waits until all is well, and shuts the station down. The world's verdict
    /// then says what was found.
    void play(const std::vector<Step>& steps);

    void pass(Time span);
    /// Overwrites the beginning of a file in the data folder, while the station is off. `loss` is what that may cost.
    void damageFile(const char* name, Fact loss);
    void removeFile(const char* name, Fact loss);
    /// Somebody else deletes the camera's clip that has this many newer clips. The newest may still be open.
    void takeClip(int camera, std::size_t newerClips);
    void failCall(int number);

    World world;
    Computer computer{world};
    Owner owner{world, computer};

private:
    void endAllTrouble();
    void awaitRecovery();
    /// Returns what is not well yet, or else nothing.
    std::optional<std::string> whatIsUnwell(Time calmSince);
    std::optional<std::string> whatUplinkLacks(int server, Time calmSince);
    void auditAtEnd();

    Time longestRun_;
};

} // namespace watchpost::simulated
