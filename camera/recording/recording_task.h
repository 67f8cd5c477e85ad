// Runs a recorder on its thread and tells of its clips. Use it from the runtime's thread.
#pragma once

#include "camera/storage/archive.h"

namespace watchpost {

class Recorder;

/// Until cancelled; then the clip is finished under a shield, within the cleanup budget. The bell is the one that the
/// recorder rings.
Async<> runRecorder(std::shared_ptr<Recorder> recorder, Doorbell& bell, Archive& archive, const Budget& cleanup);

} // namespace watchpost
