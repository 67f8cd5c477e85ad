// One try at a camera, for the dialog's "Test": a picture, or the step that failed.
#pragma once

#include "camera/contract/findings.h"
#include "camera/settings/settings.h"
#include "core/async.h"

namespace watchpost {

/// Fetches one picture by the path and the deadlines that the camera itself would use, and may be cancelled.
Async<Probe> probeCamera(CameraSettings camera, QString url, Limits station, QSize previewSize);

} // namespace watchpost
