// The program as systemd runs it, and with its index apart from its clips.
#include "camera/base/descriptor.h"
#include "camera/storage/index_place.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace watchpost::test {
namespace {

TEST(Service, SaysThatItIsReadyAndAliveAndRunsNoDemo) {
    const QTemporaryDir folder;
    const Descriptor manager(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    qstrncpy(address.sun_path, qPrintable(folder.filePath("notify")), sizeof address.sun_path);
    ASSERT_EQ(bind(manager.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    QByteArray said;
    const auto hasSaid = [&](const char* words, int times) {
        std::array<char, 256> message{};
        said.append(message.data(), std::max<ssize_t>(recv(manager.get(), message.data(), message.size(), 0), 0));
        return said.count(words) >= times;
    };
    Program program(
        QStringList{"NOTIFY_SOCKET=" + folder.filePath("notify"), "WATCHDOG_USEC=2000000", Program::binary} +
            headlessIn(folder, "[detection]\nmodel = 'missing.onnx'\n"),
        "env");
    ASSERT_EVENTUALLY(hasSaid("READY=1", 1));
    ASSERT_EVENTUALLY(hasSaid("WATCHDOG=1", 3));
    ASSERT_EVENTUALLY(program.complaints().contains("missing.onnx"));
    EXPECT_EQ(program.stop(), 0);
    ASSERT_EVENTUALLY(hasSaid("STOPPING=1", 1));
    EXPECT_EQ(program.events().count("camera.live"), 0);
}

TEST(Service, AnIndexThatIsMovedOffTheDataFolderStillKnowsItsClips) {
    const QTemporaryDir folder;
    const TcpServer web(healthyMjpeg);
    const QStringList arguments =
        headlessIn(folder, "[storage]\nmin_free_gb = 0\n" + cameraTable(web.url(), "record = 'always'"));
    const auto recordAWhile = [&] {
        Program program(arguments);
        EXPECT_TRUE(eventually([&] { return program.total("received") > 30; }));
        EXPECT_EQ(program.stop(), 0);
        return program.events();
    };
    EXPECT_EQ(recordAWhile().count("index.apart"), 0);
    keepIndexApart(folder.filePath("data"));
    const EventRecord second = recordAWhile();
    EXPECT_EQ(second.count("index.apart"), 1);
    EXPECT_EQ(second.count("file.recovered"), 0);
    EXPECT_FALSE(QFile::exists(folder.filePath("data/index.sqlite")));
    Program report({"--report", "--config", folder.filePath("config.toml"), "--data-dir", folder.filePath("data")});
    EXPECT_EQ(report.status(), 0);
    EXPECT_EQ(report.output().count("\"recorded\""), 2);
}

} // namespace
} // namespace watchpost::test
