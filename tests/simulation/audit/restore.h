// A restore gives all that the server still holds, as soon as the station has had the time to back it up.
#pragma once

#include "tests/simulation/audit/ledger.h"

namespace watchpost::audit {

struct RestoredStation {
    struct Range {
        int camera = 0;
        ClockTime from = 0;
        ClockTime to = 0;
    };

    std::string error; ///< Why the restore has failed, if it has.
    std::set<int> cameras;
    std::vector<Range> protectedRanges;
    std::set<std::string> copies; ///< The names of the files that the index knows a server to have.
    Ledger ledger;
};

/// Returns the last time whose state must be in the backup on this server, if there is such a time.
[[nodiscard]] std::optional<Time> backedUpTo(const Truth& truth, int server, Time now);
/// Checks that the restored station has what was true at `asOf`.
void checkRestore(const RestoredStation& restored, const Truth& truth, const Archive& archive, int server, Time asOf,
                  Time now, Verdict& verdict);
/// The restored ledger must know of each run up to `asOf`.
void checkRestoredLedger(const RestoredStation& restored, const Truth& truth, Time asOf, Time now, Verdict& verdict);

} // namespace watchpost::audit
