// Exports a range of one camera: a video file, and a text file that says what it holds and what it lacks.
#pragma once

#include "camera/base/fault.h"
#include "camera/contract/footage.h"

#include <stop_token>

namespace watchpost {

struct ExportSource {
    QString dataFolder;
    QString cameraId;
    QString station;
};

/// Blocks, and works beside a running station. Throws a `Fault`; for a range with no footage its step is `Path`, and it
/// has the ledger's reasons.
Exported exportRange(const ExportSource& source, const ExportRequest& request, const Progress& progress,
                     const std::stop_token& stop);

/// The last step of an export, once its video has its name. If this fails or is stopped, neither file is left.
void writeNoteOf(const Exported& exported, const std::stop_token& stop);

} // namespace watchpost
