// Sums the ledger up for the Health window.
#pragma once

#include "camera/contract/health.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// Blocks.
[[nodiscard]] Health readHealth(const QString& dataFolder, const Settings& settings, qint64 freeBytes, WallTime from,
                                WallTime to);

/// The most footage that any one of these cameras has missed. Blocks.
[[nodiscard]] Milliseconds mostMissed(const QString& dataFolder, const QStringList& cameraIds, WallTime from,
                                      WallTime to);

/// Goes by the last day.
[[nodiscard]] StorageRates readStorageRates(const QString& dataFolder, const Settings& settings, qint64 roomBytes);

} // namespace watchpost
