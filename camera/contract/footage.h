// What a window may ask about recordings. Cameras go by name. Each call sets its own deadline, and throws what went
// wrong. Use it from the runtime's thread.
#pragma once

#include "camera/base/progress.h"
#include "camera/contract/call_rows.h"
#include "camera/contract/export_edits.h"
#include "camera/contract/search.h"
#include "camera/model/deletion.h"
#include "camera/model/visit.h"
#include "camera/settings/retention_rules.h"

#include <QImage>

#include <optional>

namespace watchpost {

/// Reads recordings for one player.
class Playback {
public:
    struct Request {
        QString camera;
        WallTime time = 0;
        QSize box; ///< The size that the picture must fit; empty for the picture's own size.
        QRectF part{0, 0, 1, 1};
        bool keyframe = false;  ///< The keyframe before `time` will do.
        bool localOnly = false; ///< The picture is not worth fetching a clip from an uplink.
    };

    struct Frame {
        QImage picture;
        TimeRange shown; ///< For how long this answer holds.
        /// If there is no picture, these two fields say why, and when the next footage begins, if any does.
        QString absence;
        std::optional<WallTime> nextFootage;
        /// The share of the clip that has come, while the clip is on its way from an uplink. The caller should ask
        /// again.
        std::optional<double> fetched;
    };

    virtual ~Playback() = default;

#include "camera/contract/calls/as_methods.inc"
#include "camera/contract/calls/playback.inc"
};

struct ExportRequest {
    QString camera;
    TimeRange range;
    QString path; ///< The export's path on the caller's machine. A text file goes beside the export, with ".txt" added.
    bool replaces = false; ///< An existing file is replaced. Otherwise a name that is taken gets a number.
    ExportEdits edits;
};

struct Exported {
    QString path;
    QString note;        ///< What the text file says.
    QStringList remarks; ///< The export's gaps and changes of format.
    QString sha256;
    QString untouchedSha256; ///< An export with edits gives the hash that it would have had without them.
};

class Footage {
public:
    virtual ~Footage() = default;

    [[nodiscard]] virtual std::shared_ptr<Playback> openPlayback() = 0;
    /// An export that fails or is cancelled leaves no file.
    virtual Async<Exported> exportRange(ExportRequest request, Progress progress) = 0;

#include "camera/contract/calls/as_methods.inc"
#include "camera/contract/calls/footage.inc"
};

} // namespace watchpost
