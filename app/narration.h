// Without a window, trouble and its end go to stderr.
#pragma once

#include "app/line_writer.h"
#include "camera/model/events.h"

namespace watchpost {

/// The writer must outlive the bus's last event.
void narrate(const EventBus& events, LineWriter& console);

} // namespace watchpost
