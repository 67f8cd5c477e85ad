// Reads what Review shows out of the index. Calls block, and hold up no recorder.
#pragma once

#include "camera/contract/footage.h"
#include "camera/offsite/copy_cache.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// Reads one page of the catalogue, without `events` and `labels`. Here and below, `cameras` lists the names of the
/// cameras to read, and an empty list means all.
[[nodiscard]] Catalogue readCatalogue(const QString& dataFolder, const Settings& settings, TimeRange range = {},
                                      qint64 resolution = 0, int page = 0, const QStringList& cameras = {});
[[nodiscard]] std::vector<Card> readCards(const QString& dataFolder, const Settings& settings, TimeRange range,
                                          const QStringList& cameras);
/// Scales a part of a JPEG down. The file must lie inside the data folder, or on an uplink.
[[nodiscard]] QImage readThumbnail(const CopyCache& cache, const QString& snapshot, QSize size, QRectF part,
                                   const std::stop_token& stop);
[[nodiscard]] std::optional<Catalogue::Event> findEvent(const QString& dataFolder, const Settings& settings,
                                                        WallTime from, Direction direction, const EventFilter& filter,
                                                        const QStringList& cameras);

} // namespace watchpost
