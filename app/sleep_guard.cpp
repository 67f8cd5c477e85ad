#include "app/sleep_guard.h"

#include "core/finally.h"
#include "core/sleep.h"

#include <QDBusConnection>
#include <QDBusReply>
#include <QDBusUnixFileDescriptor>
#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr const char* logind = "org.freedesktop.login1";
constexpr const char* logindPath = "/org/freedesktop/login1";
constexpr const char* logindManager = "org.freedesktop.login1.Manager";
constexpr const char* whyAwake = "Cameras are being recorded";
constexpr Duration askAgainAfter = 1min;
/// The runtime's clock stands still during sleep, so this much time means that the computer has stayed awake.
constexpr Duration longestWayToSleep = 20s;

QDBusMessage gnomeSessionCall(const char* method, const QVariantList& arguments) {
    QDBusMessage call = QDBusMessage::createMethodCall("org.gnome.SessionManager", "/org/gnome/SessionManager",
                                                       "org.gnome.SessionManager", method);
    call.setAutoStartService(false);
    call.setArguments(arguments);
    return call;
}

} // namespace

/// The constructor blocks. Each lock lasts for as long as its descriptor is open.
class SleepGuard::Locks {
public:
    Locks() : delay(ask("delay")), block_(ask("block")) {
        // Before version 257, logind lets a user sleep through their own lock, so GNOME is asked too.
        constexpr uint suspending = 4;
        if (!qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
            gnome_ = QDBusConnection::sessionBus().call(
                gnomeSessionCall("Inhibit", {"watchpost", 0U, whyAwake, suspending}));
    }
    Locks(const Locks&) = delete;
    Locks& operator=(const Locks&) = delete;
    ~Locks() {
        if (gnome_.isValid())
            QDBusConnection::sessionBus().send(gnomeSessionCall("Uninhibit", {gnome_.value()}));
    }

    /// Returns why logind will not keep the computer awake. The text is empty if logind agrees, or is absent.
    [[nodiscard]] QString refusal() const { return delay.isValid() ? block_.error().message() : QString(); }

    /// While this lock is held, logind waits a few seconds before it puts the computer to sleep.
    QDBusReply<QDBusUnixFileDescriptor> delay;

private:
    static QDBusMessage ask(const char* mode) {
        QDBusMessage call = QDBusMessage::createMethodCall(logind, logindPath, logindManager, "Inhibit");
        call.setArguments({"sleep", "Watchpost", whyAwake, mode});
        return QDBusConnection::systemBus().call(call);
    }

    QDBusReply<QDBusUnixFileDescriptor> block_;
    QDBusReply<uint> gnome_;
};

SleepGuard::SleepGuard(LocalStation& station) : station_(station) {
    connect(&station, &Station::settingsChanged, this, [this] { changed_.notifyAll(); });
}

void SleepGuard::prepareForSleep(bool starting) {
    sleeping_ = starting;
    changed_.notifyAll();
}

bool SleepGuard::camerasRecord() const {
    return std::ranges::any_of(station_.settings().cameras, &CameraSettings::isRecorded);
}

Async<> SleepGuard::run() {
    while (true) {
        while (!camerasRecord())
            co_await changed_.wait("a camera that records");
        const Result<> held = co_await attempt(holdWhileRecording());
        if (!held.ok())
            co_await sleep(askAgainAfter, "the next try");
    }
}

Async<> SleepGuard::holdWhileRecording() {
    // The program does not run its destructors while a thread is abandoned, so this thread may refer to the guard.
    auto lock = [this] {
        QDBusConnection::systemBus().connect(logind, logindPath, logindManager, "PrepareForSleep", this,
                                             SLOT(prepareForSleep(bool)));
        return std::make_shared<Locks>();
    };
    const std::shared_ptr<Locks> locks =
        co_await timeout(station_.budgets[Limit::StayAwake], onThread("logind", std::move(lock)));
    if (!locks->refusal().isEmpty() && !toldOfRefusal_) {
        toldOfRefusal_ = true;
        qWarning("watchpost: may not keep this computer awake, so switch its automatic suspend off: %s",
                 qPrintable(locks->refusal()));
    }
    while (camerasRecord() && !sleeping_)
        co_await changed_.wait("sleep");
    if (sleeping_)
        co_await sleepThrough(locks);
}

Async<> SleepGuard::sleepThrough(std::shared_ptr<Locks> locks) {
    const auto wake = qScopeGuard([this] { station_.wakeUp(); });
    static_cast<void>(co_await attempt(waitFor(station_.budgets[Limit::BeforeSleep], station_.prepareForSleep())));
    locks->delay = QDBusError();
    static_cast<void>(co_await attempt(waitFor("waking", longestWayToSleep, [this]() -> Async<> {
        while (sleeping_)
            co_await changed_.wait("the computer to wake");
    })));
    sleeping_ = false;
}

} // namespace watchpost
