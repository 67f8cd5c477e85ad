#include "app/windows.h"

namespace watchpost {

Windows::Windows(const Options& options, Station& station, Lifetime& lifetime, DemoControls* demo, bool attached)
    : site_(station), desktop_(Desktop::open({.station = station,
                                              .site = &site_,
                                              .demo = demo,
                                              .kiosk = options.kiosk,
                                              .attached = attached,
                                              .quit = [&lifetime] { lifetime.quit(); },
                                              .quitNow = [&lifetime] { lifetime.quitNow(); },
                                              .command = options.commandToStartAgain()})),
      secondLaunch_(options.dataFolder, [this] { desktop_->bringBack(); }) {
    lifetime.keepRunning(RemoteSite::taskName(), site_.run());
    QObject::connect(&lifetime, &Lifetime::quitting, &site_, [this] {
        secondLaunch_.close();
        desktop_->showShutdown();
    });
}

} // namespace watchpost
