// What a window may ask about recordings. Cameras go by name. Each call sets its own deadline, and throws what went
// wrong. Use it from the runtime's thread.
#pragma once

#include "camera/base/progress.h"
#include "camera/contract/call_rows.h"
#include "camera/contract/catalogue.h"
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
        QSize box; ///< Empty for the picture's own size.
        QRectF part{0, 0, 1, 1};
        bool keyframe = false;  ///< The keyframe before will do.
        bool localOnly = false; ///< It is not worth fetching a clip from an uplink.
    };

    struct Frame {
        QImage picture;
        TimeRange shown; ///< For how long this answer holds.
        /// With no picture: why, and when the next footage begins, if any does.
        QString absence;
        std::optional<WallTime> nextFootage;
        /// While the clip is on its way from an uplink: how much of it has come. Ask again.
        std::optional<double> fetched;
    };

    virtual ~Playback() = default;

#include "camera/contract/calls/as_methods.inc"
#include "camera/contract/calls/playback.inc"
};

struct ExportRequest {
    QString camera;
    TimeRange range;
    QString path;          ///< On the caller's machine. A text file goes beside it, with ".txt" added.
    bool replaces = false; ///< Otherwise a name that is taken gets a number.
};

struct Exported {
    QString path;
    QString note;        ///< What the text file says.
    QStringList remarks; ///< Its gaps and changes of format.
};

class Footage {
public:
    virtual ~Footage() = default;

    [[nodiscard]] virtual std::shared_ptr<Playback> openPlayback() = 0;
    /// If it fails or is cancelled, it leaves no file.
    virtual Async<Exported> exportRange(ExportRequest request, Progress progress) = 0;

#include "camera/contract/calls/as_methods.inc"
#include "camera/contract/calls/footage.inc"
};

} // namespace watchpost
