// Exports a range of one camera: a video file, and a text file that says what it holds and what it lacks.
#pragma once

#include "camera/base/fault.h"
#include "camera/contract/footage.h"
#include "camera/offsite/copy_cache.h"

#include <stop_token>

namespace watchpost {

struct ExportSource {
    QString dataFolder;
    QString cameraId;
    QString station;
    qint64 marginBytes = 0; ///< `min_free_gb`. An export to a disk that is recorded on may borrow half of it.
    /// Gets the path of a clip that lacks what the ledger says it holds.
    std::function<void(const QString&)> onDamage = [](const QString&) {};
    CopyCache offSite;       ///< For clips that only an uplink has.
    bool indexFirst = false; ///< See RemuxedFile::Options.
};

class NoRoomForExport final : public Fault {
public:
    explicit NoRoomForExport(const QString& why) : Fault(Step::Stream, why) {}
};

/// A little more than the file will take. Blocks.
[[nodiscard]] qint64 likelyBytesOf(const ExportSource& source, TimeRange range);

/// Blocks, and works beside a running station. Throws a `Fault`; for a range with no footage its step is `Path`, and it
/// has the ledger's reasons.
Exported exportRange(const ExportSource& source, const ExportRequest& request, const Progress& progress,
                     const std::stop_token& stop);

/// The last step of an export, once its video has its name. If this fails or is stopped, neither file is left.
void writeNoteOf(const Exported& exported, const std::stop_token& stop);

} // namespace watchpost
