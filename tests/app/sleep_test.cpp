// The whole program beside a stand-in for logind, on a private bus.
#include "camera/base/descriptor.h"
#include "tests/support/program.h"
#include "tests/support/tcp_server.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusUnixFileDescriptor>
#include <QDBusVirtualObject>

#include <gtest/gtest.h>

#include <fcntl.h>
#include <poll.h>

namespace watchpost::test {
namespace {

/// As with the real one, a lock is a pipe, and lasts until the other end is closed.
class Logind final : public QDBusVirtualObject {
public:
    explicit Logind(const QString& address) : bus_(QDBusConnection::connectToBus(address, "logind")) {
        bus_.registerVirtualObject("/org/freedesktop/login1", this);
        bus_.registerService("org.freedesktop.login1");
    }
    ~Logind() override {
        bus_.unregisterObject("/org/freedesktop/login1");
        QDBusConnection::disconnectFromBus("logind");
    }

    [[nodiscard]] bool holds(const QString& lock) {
        const std::scoped_lock guard(mutex_);
        pollfd end{.fd = locks_[lock].get()};
        return locks_[lock].valid() && poll(&end, 1, 0) == 0;
    }
    void announceSleep(bool starting) {
        bus_.send(
            QDBusMessage::createSignal("/org/freedesktop/login1", "org.freedesktop.login1.Manager", "PrepareForSleep")
            << starting);
    }

private:
    [[nodiscard]] QString introspect(const QString& /*path*/) const override { return {}; }
    bool handleMessage(const QDBusMessage& call, const QDBusConnection& bus) override {
        std::array<int, 2> ends{};
        if (call.member() != "Inhibit" || pipe2(ends.data(), O_CLOEXEC) != 0)
            return false;
        const Descriptor theirs(ends[1]);
        const std::scoped_lock guard(mutex_);
        locks_[call.arguments().at(0).toString() + ' ' + call.arguments().at(3).toString()] = Descriptor(ends[0]);
        return bus.send(call.createReply(QVariant::fromValue(QDBusUnixFileDescriptor(theirs.get()))));
    }

    QDBusConnection bus_;
    std::mutex mutex_;
    std::map<QString, Descriptor> locks_;
};

TEST(Sleep, IsHeldOffWhileCamerasRecordAndClosesTheClipsIfItComesAllTheSame) {
    const QTemporaryDir folder;
    const QString address = "unix:path=" + folder.filePath("bus");
    Child daemon("dbus-daemon", {"--session", "--nofork", "--print-address", "--address", address});
    ASSERT_EVENTUALLY(!daemon.output().isEmpty());
    Logind logind(address);
    const TcpServer web(healthyMjpeg);
    const QString config = "[storage]\nmin_free_gb = 0\n" + cameraTable(web.url(), "record = 'always'");
    Program program(QStringList{"DBUS_SYSTEM_BUS_ADDRESS=" + address, Program::binary} + headlessIn(folder, config),
                    "env");
    ASSERT_EVENTUALLY(logind.holds("sleep block") && logind.holds("sleep delay") && program.total("received") > 30);

    logind.announceSleep(true);
    ASSERT_EVENTUALLY(!logind.holds("sleep delay") && program.clips().size() == 1);
    EXPECT_GE(frameTimes(program.clips()[0]).size(), 20U);
    EXPECT_EQ(program.events().count("station.interrupted"), 0);
    logind.announceSleep(false);
    ASSERT_EVENTUALLY(program.events().count("station.interrupted", {{"slept", true}}) == 1);
    const int received = program.total("received");
    ASSERT_EVENTUALLY(logind.holds("sleep delay") && program.total("received") > received + 40);

    writeAtomically(folder.filePath("config.toml"), (config + "paused = true\n").toUtf8());
    ASSERT_EVENTUALLY(!logind.holds("sleep block") && program.clips().size() == 2);
    EXPECT_EQ(program.stop(), 0);
}

} // namespace
} // namespace watchpost::test
