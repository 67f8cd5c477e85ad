#include "app/os_signals.h"

#include "core/clock.h"

#include <QSocketNotifier>

#include <atomic>
#include <csignal>

#include <sys/eventfd.h>
#include <unistd.h>

namespace watchpost {
namespace {

// timeout(1) and terminals may deliver one request twice: to the process, and to its group.
constexpr Duration sameRequest = 20ms;
constexpr int killedBySignal = 128;

int bell = -1;
std::atomic<TimePoint> firstSignal;

void handle(int number) {
    const TimePoint now = std::chrono::steady_clock::now();
    if (TimePoint first; !firstSignal.compare_exchange_strong(first, now) && now - first > sameRequest)
        _exit(killedBySignal + number);
    eventfd_write(bell, 1);
}

} // namespace

void catchSignals() {
    bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // A SIGHUP that nohup has set to be ignored stays ignored.
        if (std::signal(number, handle) == SIG_IGN && number == SIGHUP)
            std::signal(number, SIG_IGN);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void onFirstSignal(QObject* owner, std::function<void()> call) {
    auto* notifier = new QSocketNotifier(bell, QSocketNotifier::Read, owner);
    QObject::connect(notifier, &QSocketNotifier::activated, owner, [notifier, call = std::move(call)] {
        notifier->setEnabled(false);
        call();
    });
}

} // namespace watchpost
