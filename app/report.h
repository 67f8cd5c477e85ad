// --report: what became of each second of each camera, as JSON Lines.
#pragma once

#include "app/options.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// Throws `UsageError` for a camera that is not known.
void printReport(const Options& options, const Settings& settings);

/// Carries out `--export`. Like a report, an export works while the station runs.
void exportFromShell(const Options& options, const Settings& settings);

} // namespace watchpost
