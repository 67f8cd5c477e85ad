// Where a login goes when a camera redirects.
#include "tests/support/program.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

void answer(Connection& client, const Request& request, const QByteArray& status, const QByteArray& header) {
    client.send((request.method == "GET" ? "HTTP/1.1 " : "RTSP/1.0 ") + status + "\r\nCSeq: " + request.header("CSeq") +
                "\r\nContent-Length: 0\r\n" + header + "\r\n\r\n");
}

TcpServer::Script redirectTo(const std::function<QString()>& location) {
    return [location](Connection& client) {
        answer(client, client.readRequest(), "302 Moved", "Location: " + location().toUtf8());
        client.hang();
    };
}

class Redirects : public testing::Test {
protected:
    /// "live", or why it was lost.
    QString outcome(const QString& url, const QString& more = {}) {
        Program program(headlessIn(folder, cameraTable(url, "username = 'viewer'\npassword = 'hunter2'\n" + more)));
        EXPECT_TRUE(eventually(
            [&] { return program.events().count("camera.lost") + program.events().count("camera.live") > 0; }));
        return program.events().count("camera.live") > 0 ? "live" : program.events().last("camera.lost", "reason");
    }

    QTemporaryDir folder;
    std::atomic<int> loginsSeen = 0;
    TcpServer stranger{[this](Connection& client) {
        for (Request request = client.readRequest(); !request.method.isEmpty(); request = client.readRequest()) {
            loginsSeen += request.header("Authorization").isEmpty() ? 0 : 1;
            answer(client, request, "401 Unauthorized", "WWW-Authenticate: Basic realm=\"cam\"");
        }
    }};
};

TEST_F(Redirects, AnotherHostGetsNoLogin) {
    for (const QString scheme : {"rtsp", "http"}) {
        const int before = stranger.connections();
        const TcpServer camera(
            redirectTo([&] { return stranger.url("/cam", scheme).replace("127.0.0.1", "localhost"); }));
        const QString reason = outcome(camera.url("/cam", scheme));
        EXPECT_CONTAINS(reason, scheme == "rtsp" ? "redirects to rtsp://localhost" : "login");
        EXPECT_GT(stranger.connections(), before);
        EXPECT_EQ(loginsSeen, 0);
    }
}

TEST_F(Redirects, TheSameHostGetsIt) {
    const RtspServer server({"--digest", "viewer", "hunter2", "/cam=" + h264()});
    const TcpServer camera(redirectTo([&] { return server.url(); }));
    EXPECT_EQ(outcome(camera.url("/", "rtsp")), "live");
}

TEST_F(Redirects, AnEncryptedCameraCannotSendUsIntoTheClear) {
    const TcpServer camera(redirectTo([&] { return stranger.url("/cam", "rtsp"); }), TcpServer::Security::SelfSigned);
    const QString pin = outcome(camera.url("/", "rtsps")).section(' ', -1);
    EXPECT_CONTAINS(outcome(camera.url("/", "rtsps"), "certificate_pin = '" + pin + "'"), "without encryption");
    EXPECT_EQ(loginsSeen, 0);
}

TEST_F(Redirects, ACircleIsCounted) {
    const int port = freePort();
    QString url = "rtsp://127.0.0.1:" + QString::number(port) + "/cam";
    const TcpServer circle(redirectTo([&] { return url; }), TcpServer::Security::Plain, port);
    EXPECT_EQ(outcome(url), "the camera redirects more than 3 times");
    EXPECT_LT(circle.connections(), 50);
}

} // namespace
} // namespace watchpost::test
