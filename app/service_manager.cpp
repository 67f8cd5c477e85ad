#include "app/service_manager.h"

#include "core/sleep.h"

#include <QScopeGuard>
#include <systemd/sd-daemon.h>

namespace watchpost {

bool runsAsService() { return qEnvironmentVariableIsSet("NOTIFY_SOCKET"); }

Async<> reportToServiceManager() {
    sd_notify(0, "READY=1");
    const auto tellOfEnd = qScopeGuard([] { sd_notify(0, "STOPPING=1"); });
    std::uint64_t microseconds = 0;
    if (sd_watchdog_enabled(0, &microseconds) <= 0)
        co_await sleepForever("the shutdown");
    while (true) {
        sd_notify(0, "WATCHDOG=1");
        co_await sleep(std::chrono::microseconds(microseconds / 4), "the next sign of life");
    }
}

} // namespace watchpost
