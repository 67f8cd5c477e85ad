// Fetches files that only an uplink has, into a folder of bounded size. Any thread or process; calls block.
#pragma once

#include "camera/base/fault.h"
#include "camera/base/progress.h"
#include "camera/storage/copies.h"

#include <stop_token>

namespace watchpost {

/// The server has answered, and lacks the file or has it in another size.
class CopyMissing final : public Fault {
public:
    explicit CopyMissing(const QString& uplink) : Fault(Step::Path, "the uplink " + uplink + " no longer has it") {}
};

struct CopyCache {
    /// Less than half of the usual `min_free_gb`, which is the room that it borrows. The newest file stays in any case.
    static constexpr qint64 mostBytes = 400'000'000;

    /// Whether or not it has been fetched. Never blocks.
    [[nodiscard]] static QString pathOf(const QString& dataFolder, const QString& pathInFolder);
    [[nodiscard]] static qint64 bytesIn(const QString& dataFolder);
    /// Returns its path. Throws a `Fault`.
    [[nodiscard]] QString fetch(const Copy& copy, const Progress& progress, const std::stop_token& stop) const;

    QString dataFolder;
    std::vector<UplinkSettings> uplinks;
    std::shared_ptr<Store> store; ///< If there is one, it learns of a missing copy.
};

} // namespace watchpost
