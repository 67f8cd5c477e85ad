// Holds the station's checks against its settings and its world. An alert that cannot fire fails its check, and no
// check fails on a sound station.
#pragma once

#include "tests/simulation/audit/truth.h"
#include "tests/simulation/audit/verdict.h"

namespace watchpost::audit {

/// Returns whether, for all of the period, the alert asks for what no camera can give.
[[nodiscard]] bool isAlertDead(const Truth& truth, Period period);
/// Returns whether anything within the period could make the check fail.
[[nodiscard]] bool mayFail(const std::string& check, const Truth& truth, Period period);

/// `failed` names the standing checks that fail now. Call this every few seconds.
void checkChecks(const std::vector<std::string>& failed, const Truth& truth, Time now, Verdict& verdict);

} // namespace watchpost::audit
