// Fetches files that only an uplink has, into the folder of fetched files. Any thread or process may do so, and calls
// block.
#pragma once

#include "camera/base/fault.h"
#include "camera/base/progress.h"
#include "camera/storage/copies.h"

#include <stop_token>

namespace watchpost {

/// The server has answered, and lacks the file or has it in another size.
class CopyMissing final : public NotFound {
public:
    explicit CopyMissing(const QString& why) : NotFound(why) {}
};

struct CopyCache {
    [[nodiscard]] static CopyCache of(const QString& dataFolder, const Settings& settings,
                                      std::shared_ptr<Store> store = {}) {
        return {dataFolder, settings.uplinks, std::move(store), settings.limits[Limit::Fetch]};
    }

    /// Returns the path of the fetched file. If the copy's uplink fails, any other that has the file is tried. Throws a
    /// `Fault`, or a `TimeoutError`.
    [[nodiscard]] QString fetch(const Copy& copy, const Progress& progress, const std::stop_token& stop) const;
    [[nodiscard]] QString nameOfUplink(const QString& id) const;
    /// Deletes fetched files until these bytes are free, or none is left.
    void giveWay(qint64 bytes) const;

    QString dataFolder;
    std::vector<UplinkSettings> uplinks;
    std::shared_ptr<Store> store;                       ///< The store, if one is given, learns of a missing copy.
    Milliseconds limit = infoOf(Limit::Fetch).standard; ///< The time limit for fetching one file from one uplink.
};

} // namespace watchpost
