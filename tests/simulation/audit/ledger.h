// Holds the station's ledger against what happened, in both directions, and looks for wanted frames that no file got.
#pragma once

#include "tests/simulation/audit/archive.h"

namespace watchpost::audit {

/// One line of `watchpost --report`.
struct LedgerLine {
    ClockTime from = 0;
    ClockTime to = 0;
    std::string state;
    std::string reason;
    std::string where;
};

/// Each camera's lines, in order.
struct Ledger {
    [[nodiscard]] const LedgerLine& at(int camera, ClockTime time) const;

    std::array<std::vector<LedgerLine>, cameraCount> cameras;
};

/// Checks each second up to `until`. The station must have compared its index with its files since any trouble.
void checkLedger(const Ledger& ledger, const Truth& truth, Archive& archive, Time until, Verdict& verdict);
/// Call this once the station has stopped.
void checkWantedFrames(const Ledger& ledger, const Truth& truth, Archive& archive, Verdict& verdict);

} // namespace watchpost::audit
