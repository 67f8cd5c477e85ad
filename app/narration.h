// When there is no window, each trouble and its end are printed on stderr.
#pragma once

#include "app/line_writer.h"
#include "camera/model/events.h"

namespace watchpost {

/// The writer must outlive the bus's last event.
void narrate(const EventBus& events, LineWriter& console);

} // namespace watchpost
