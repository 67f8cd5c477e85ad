// Reads and searches the visits in the index. Calls block, and hold up no recorder.
#pragma once

#include "camera/contract/search.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// Here and below, `cameras` lists the names of the cameras to read, and an empty list means all.
[[nodiscard]] std::vector<Visit> readVisits(const QString& dataFolder, const Settings& settings, TimeRange range,
                                            const QStringList& cameras);
[[nodiscard]] std::vector<Card> searchVisits(const QString& dataFolder, const Settings& settings, TimeRange range,
                                             const QString& label, const Colours& colours, const QStringList& cameras);
[[nodiscard]] std::vector<Card> findSimilar(const QString& dataFolder, const Settings& settings,
                                            const VisitExample& example, TimeRange range, const QStringList& cameras);

} // namespace watchpost
