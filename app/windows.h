// The windows over a station, with the other stations that they show, and their ties to the program's life.
#pragma once

#include "app/lifetime.h"
#include "app/options.h"
#include "app/second_launch.h"
#include "camera/remote/remote_site.h"
#include "ui/desktop/desktop.h"

namespace watchpost {

class Windows {
public:
    /// `attached` says that the station is a headless one in another process.
    Windows(const Options& options, Station& station, Lifetime& lifetime, DemoControls* demo, bool attached);

private:
    RemoteSite site_;
    std::unique_ptr<Desktop> desktop_;
    SecondLaunchListener secondLaunch_;
};

} // namespace watchpost
