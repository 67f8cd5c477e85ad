// One try at a camera, for the dialog's "Test": a picture, or the step that failed.
#pragma once

#include "camera/base/fault.h"
#include "camera/settings/settings.h"
#include "core/async.h"

#include <QImage>

namespace watchpost {

struct Probe {
    QImage preview;
    QSize size;
    std::optional<Fault::Step> failedStep;
    QString reason;
    QString untrustedPin;
};

/// It takes the path and the deadlines that the camera would, and may be cancelled.
Async<Probe> probeCamera(CameraSettings camera, QString url, Limits station, QSize previewSize);

} // namespace watchpost
