// Sums the ledger up for the Health window.
#pragma once

#include "camera/contract/health.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// This call blocks.
[[nodiscard]] Health readHealth(const QString& dataFolder, const Settings& settings, qint64 freeBytes, WallTime from,
                                WallTime to);

/// Returns the most footage that any one of these cameras has missed. This call blocks.
[[nodiscard]] Milliseconds mostMissed(const QString& dataFolder, const QStringList& cameraIds, WallTime from,
                                      WallTime to);

/// The rates are measured over the last day.
[[nodiscard]] StorageRates readStorageRates(const QString& dataFolder, const Settings& settings, qint64 roomBytes);

} // namespace watchpost
