// Runs a trial in a process of its own, so that no trial leaves anything to the next, a crash is only a finding, and
// several trials can run at once.
#pragma once

#include "camera/base/descriptor.h"
#include "tests/simulation/audit/verdict.h"
#include "tests/simulation/run/history.h"

#include <QTemporaryDir>

namespace watchpost::simulated {

struct Finding {
    QString trace;
    audit::Time ran{}; ///< For how long the station ran, in simulated time.
    audit::Verdict verdict;
};

class TrialProcess {
public:
    struct Options {
        bool printsTrace = false;
        audit::Time longestRun = std::chrono::days(3);
    };

    TrialProcess(const History& history, Options options);
    TrialProcess(const TrialProcess&) = delete;
    TrialProcess& operator=(const TrialProcess&) = delete;
    /// Kills a trial that has not ended.
    ~TrialProcess();

    /// Plays a short history in this process. What the libraries set up on first use is then there for every trial.
    static void warmUp();

    /// The descriptor is readable once the trial has ended.
    [[nodiscard]] int descriptor() const { return report_.get(); }
    /// Waits for the trial to end.
    [[nodiscard]] Finding finish();

private:
    QTemporaryDir folder_;
    Descriptor report_;
    pid_t child_ = 0;
};

/// Returns a history that breaks the same promise, with as few steps and as short times as could be found.
[[nodiscard]] History shrink(History history, const Finding& finding);

} // namespace watchpost::simulated
