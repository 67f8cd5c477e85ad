// Logins, secrets and certificates.
#include "camera/base/address.h"
#include "camera/base/secrets.h"
#include "camera/feed/probe.h"
#include "camera/settings/config_file.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"

#include <QCryptographicHash>
#include <QUrl>

namespace watchpost::test {
namespace {

const QString awkward = R"(p@ss:w/o?r#d 100%+&="\ü[])";

CameraSettings withLogin(const QString& url, const QString& password = awkward) {
    CameraSettings camera = cameraAt(url);
    camera.access = {.username = "viewer", .password = password};
    return camera;
}

QByteArray md5(const QByteArray& text) { return QCryptographicHash::hash(text, QCryptographicHash::Md5).toHex(); }

/// Checks Basic at /basic, and RFC 2069 Digest anywhere else.
void guardedMjpeg(Connection& client) {
    for (Request request = client.readRequest(); !request.method.isEmpty(); request = client.readRequest()) {
        const bool basic = request.target == "/basic";
        const QByteArray proof =
            basic ? ("viewer:" + awkward).toUtf8().toBase64()
                  : md5(md5("viewer:cam:" + awkward.toUtf8()) + ":n0nce:" + md5("GET:" + request.target));
        if (request.header("Authorization").contains(proof))
            streamMjpeg(client, [](int) { return part(jpeg()); });
        client.reply("401 Unauthorized", basic ? "WWW-Authenticate: Basic realm=\"cam\"\r\n"
                                               : "WWW-Authenticate: Digest realm=\"cam\", nonce=\"n0nce\"\r\n");
    }
}

class Logins : public StationTest {
protected:
    static Probe probe(const CameraSettings& camera) {
        return runOnLoop(probeCamera(camera, camera.url, {}, {80, 80}));
    }
};

TEST_F(Logins, AnyCharacterWorksWithBasicAndDigestInTheFieldOrPasted) {
    const RtspServer basic({"--basic", "viewer", awkward, "/cam=" + h264()});
    const RtspServer digest({"--digest", "viewer", awkward, "/cam=" + h264()});
    const TcpServer web(guardedMjpeg);
    for (const QString& url : {basic.url(), digest.url(), web.url("/basic"), web.url("/digest")}) {
        SCOPED_TRACE(url.toStdString());
        EXPECT_EQ(probe(withLogin(url)).reason, "");
        for (const QString& pasted : {awkward, QString(QUrl::toPercentEncoding(awkward))})
            EXPECT_EQ(probe(cameraAt(QString(url).replace("://", "://viewer:" + pasted + '@'))).reason, "");
        EXPECT_EQ(probe(withLogin(url, "wrong")).reason, "the login was rejected: check the user name and password");
        EXPECT_CONTAINS(probe(cameraAt(url)).reason, "a login is required");
    }
}

TEST_F(Logins, ARejectedLoginWaitsMinutesAndAnEditedOneRetriesAtOnce) {
    const TcpServer web(guardedMjpeg);
    start(withLogin(web.url(), "wrong"));
    EXPECT_CONTAINS(firstLoss(), "rejected");
    EXPECT_GT(camera().status(StreamKind::Watched).nextTry - now(), 4min);
    change([](Settings& settings) { settings.cameras[0].access.password = awkward; });
    EXPECT_TRUE(flows(2));
}

TEST_F(Logins, AnUnsupportedDigestAlgorithmIsNamed) {
    const TcpServer server([](Connection& client) {
        for (Request request = client.readRequest(); !request.method.isEmpty(); request = client.readRequest()) {
            const bool rtsp = request.method != "GET";
            client.send((rtsp ? "RTSP/1.0" : "HTTP/1.1") + (" 401 Unauthorized\r\nCSeq: " + request.header("CSeq")) +
                        "\r\nContent-Length: 0\r\nWWW-Authenticate: Digest realm=\"cam\", nonce=\"1\", algorithm=" +
                        (rtsp ? "SHA-512-256" : "SM3") + "\r\n\r\n");
        }
    });
    EXPECT_CONTAINS(probe(withLogin(server.url("/cam", "rtsp"))).reason, "unsupported Digest algorithm (SHA-512-256)");
    EXPECT_CONTAINS(probe(withLogin(server.url())).reason, "unsupported Digest algorithm (SM3)");
}

TEST_F(Logins, ASelfSignedCertificateWorksOnlyOnceThatOneIsTrusted) {
    RtspServer server;
    const Relay secure(server.port(), TcpServer::Security::SelfSigned);
    const TcpServer web(healthyMjpeg, TcpServer::Security::SelfSigned);
    for (const QString& url : {web.url("/", "https"), secure.url("/cam", "rtsps")}) {
        CameraSettings camera = cameraAt(url);
        const Probe refused = probe(camera);
        EXPECT_EQ(refused.failedStep, Fault::Step::Certificate);
        EXPECT_CONTAINS(refused.reason, "certificate_pin is " + refused.untrustedPin);
        camera.access.certificatePin = refused.untrustedPin;
        EXPECT_EQ(probe(camera).size, usualSize);
        camera.access.certificatePin = "sha256//" + QByteArray(32, 'x').toBase64();
        EXPECT_CONTAINS(probe(camera).reason, "is not the one that you trusted");
    }
    ASSERT_EVENTUALLY(server.teardowns() == 1);
}

TEST_F(Logins, TestNamesTheStepThatFailed) {
    const RtspServer server({"/cam=" + h264(), "/sound=" + g711(0)});
    const TcpServer page([](Connection& client) {
        client.readRequest();
        client.reply("200 OK", "Content-Type: text/html\r\n", "<html>");
    });
    EXPECT_EQ(probe(cameraAt("rtsp://127.0.0.1:" + QString::number(freePort()))).failedStep, Fault::Step::Connection);
    EXPECT_EQ(probe(cameraAt(server.url("/other"))).failedStep, Fault::Step::Path);
    EXPECT_EQ(probe(cameraAt(server.url("/sound"))).failedStep, Fault::Step::Codec);
    EXPECT_CONTAINS(probe(cameraAt(page.url())).reason, "but text/html");
    EXPECT_EQ(probe(cameraAt(server.url())).preview.size(), QSize(80, 60));
}

TEST(Addresses, TheLoginIsToldFromThePathAndTheQuery) {
    const std::vector<std::pair<QString, QString>> cases{
        {"rtsp://cam.example/a@b", "||rtsp://cam.example/a@b"},
        {"http://192.0.2.1:81/v?user=me@mail.example", "||http://192.0.2.1:81/v?user=me@mail.example"},
        {"http://u:p@192.0.2.1/v?user=me@mail.example", "u|p|http://192.0.2.1/v?user=me@mail.example"},
        {"http://u:p@cam/v?user=me@mail.example", "u|p|http://cam/v?user=me@mail.example"},
        {"rtsp://admin:123/4@192.0.2.1/live", "admin|123/4|rtsp://192.0.2.1/live"},
        {"rtsp://admin:a@b.c/d@192.0.2.1:554/live", "admin|a@b.c/d|rtsp://192.0.2.1:554/live"},
        {"rtsp://me@mail.example:pw@cam.example", "me@mail.example|pw|rtsp://cam.example"},
        {" RTSP://u:50%@[::1]:8554/a b ", "u|50%|rtsp://[::1]:8554/a%20b"},
        {"rtsp://u:p%40x@cam/", "u|p@x|rtsp://cam/"},
    };
    for (const auto& [text, expected] : cases) {
        const Address address = Address::parse(text);
        EXPECT_EQ(address.username + '|' + address.password + '|' + address.url(), expected);
    }
}

TEST(Secrets, AreRemovedWhereverAVendorPutsThem) {
    EXPECT_EQ(redact("at rtsp://a:s3cr3t@cam:554/user=a_password=s3cr3t_ch=1 and http://cam/x?p=s3cr3t."),
              "at rtsp://cam:554 and http://cam");
    EXPECT_EQ(redact("GET /cgi?usr=a&pwd=s3cr3t&x=1"), "GET /cgi?usr=a&pwd=***&x=1");
    rememberSecret("open sesame");
    EXPECT_EQ(redact("said open sesame, or open%20sesame"), "said ***, or ***");
}

TEST(Secrets, MayComeFromTheEnvironmentAndAreNotWrittenBack) {
    qputenv("PORCH_PASSWORD", "from outside");
    const Settings settings = parseConfig("[[camera]]\nurl = 'rtsp://cam/'\npassword_env = 'PORCH_PASSWORD'", "");
    EXPECT_EQ(settings.cameras[0].access.password, "from outside");
    EXPECT_FALSE(formatConfig(settings).contains("outside"));
    EXPECT_THROW(static_cast<void>(parseConfig("[[camera]]\nurl = 'rtsp://cam/'\npassword_env = 'NOT_SET'", "")),
                 ConfigError);
}

} // namespace
} // namespace watchpost::test
