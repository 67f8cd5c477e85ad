// A timeout that was tried on the demo must not stay in force for real cameras unnoticed.
#pragma once

#include "camera/contract/station.h"

class QWidget;

namespace watchpost {

/// When the station's demo ends, asks the owner whether the changed timeouts are to stay.
void askAboutTimeoutsAfterDemo(Station& station, QWidget* window);

} // namespace watchpost
