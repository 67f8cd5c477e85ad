// Holds what the owner's phone was told against what happened. Each trouble that lasts is told, and its end. Activity
// is told exactly when the alert's rules say so.
#pragma once

#include "tests/simulation/audit/truth.h"
#include "tests/simulation/audit/verdict.h"

namespace watchpost::audit {

class Alerts {
public:
    /// One message, as its JSON has it.
    struct Message {
        std::string event;
        std::vector<std::string> subjects; ///< The names of the cameras or uplinks.
        ClockTime time = 0;
        bool isFolded = false;
        Time received{};
    };

    Alerts(const Truth& truth, Verdict& verdict) : truth_(truth), verdict_(verdict) {}

    void hear(const Message& message);
    /// Compares what the owner has been led to believe with the truth. Call this every few seconds.
    void checkTroubles(Time now);
    /// Call this once the station has had the time to send all that it owes.
    void checkVisitsAndCrashes(Time now);
    /// Returns a trouble that the owner believes in though it must have ended by `calmSince`, or else nothing.
    [[nodiscard]] std::optional<std::string> unended(Time calmSince, Time now) const;
    [[nodiscard]] bool knowsOfHeldDeletion() const;

private:
    struct Trouble;
    static const std::vector<Trouble>& troubles();

    [[nodiscard]] bool believes(const std::string& trouble, int subject, Time now) const;
    [[nodiscard]] bool mayBeLost(Period queued) const;
    [[nodiscard]] bool isArmed(int camera, Period period) const;
    [[nodiscard]] bool isDisarmed(int camera, Period period) const;
    void hearOfTrouble(const Trouble& trouble, int subject, const std::string& name, const Message& message);
    void checkEnd(const Trouble& trouble, int subject, const Message& end);
    void hearOfMotion(const Message& message, int camera);
    void checkVisit(int camera, Period visit, Time now);

    const Truth& truth_;
    Verdict& verdict_;
    std::map<std::pair<std::string, int>, Time>
        told_; ///< When each trouble of each subject was told, until its end is.
    std::array<std::vector<Message>, cameraCount> motions_;
    std::vector<Time> interruptions_;
};

} // namespace watchpost::audit
