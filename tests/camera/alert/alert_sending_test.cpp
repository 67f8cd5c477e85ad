// Alerts against real servers.
#include "camera/alert/transport.h"
#include "camera/base/files.h"
#include "camera/settings/config_file.h"
#include "tests/support/cameras.h"
#include "tests/support/inbox.h"
#include "tests/support/station_fixture.h"

#include <QJsonArray>

namespace watchpost::test {
namespace {

constexpr const char* awkwardName = "Tür\r\nBcc: x@example.org =?utf-8?q?x?= and a tail that is long enough to fold";

class AlertSending : public StationTest {
protected:
    [[nodiscard]] Message motionWithPicture() const {
        Message message = Message::ofEvent({{"event", "motion.start"}, {"camera", awkwardName}});
        writeAtomically(message.picture = folder.filePath("seen.jpg"), jpeg());
        return message;
    }
    [[nodiscard]] static QString failureOf(const AlertSettings& alert) {
        try {
            sendMessage(alert, "Home", Message::ofTest(), {});
        } catch (const Fault& fault) {
            return fault.what();
        }
        return "it was sent";
    }

    Inbox inbox;
};

TEST_F(AlertSending, NtfyGetsThePictureAndANameStaysText) {
    const AlertSettings alert{
        .url = inbox.url(), .access = {.password = "tk_1"}, .auth = Auth::Bearer, .format = AlertFormat::Ntfy};
    sendMessage(alert, "Home", motionWithPicture(), {});
    const Inbox::Entry sent = inbox.entries().at(0);
    EXPECT_EQ(sent.body, jpeg());
    EXPECT_EQ(sent.request.header("Authorization"), "Bearer tk_1");
    EXPECT_EQ(sent.request.header("Bcc"), "");
    QByteArray title;
    for (const QByteArray& word : sent.request.header("Title").split(' '))
        title += QByteArray::fromBase64(word.split('?').at(3));
    EXPECT_EQ(QString(title), "Home: Motion at " + QString(awkwardName).simplified());
}

TEST_F(AlertSending, AServerThatTakesNoPictureGetsTheWords) {
    inbox.largestBody = 400;
    sendMessage({.url = inbox.url(), .format = AlertFormat::Ntfy}, "Home", motionWithPicture(), {});
    EXPECT_CONTAINS(inbox.entries().at(0).body, "Motion at Tür");
}

TEST_F(AlertSending, MailReachesARealServerWithItsPicture) {
    const int port = freePort();
    Child server("/usr/bin/python3",
                 {WATCHPOST_SOURCE_DIR "/tests/support/mail_server.py", QString::number(port), "--password", "s3cret"});
    ASSERT_TRUE(listensSoon(port));
    AlertSettings alert{.url = QString("smtp://127.0.0.1:%1").arg(port),
                        .from = "post@example.org",
                        .to = {"a@example.org", "b@example.org"}};
    EXPECT_CONTAINS(failureOf(alert), "wants a login");
    alert.access = {"owner", "wrong"};
    EXPECT_CONTAINS(failureOf(alert), "rejected the login");

    alert.access.password = "s3cret";
    sendMessage(alert, "Home", motionWithPicture(), {});
    ASSERT_EVENTUALLY(server.output().endsWith('\n'));
    const QJsonObject mail = QJsonDocument::fromJson(server.output()).object();
    EXPECT_EQ(mail["to"].toVariant().toStringList(), alert.to);
    EXPECT_EQ(mail["subject"].toString(), "Home: Motion at " + QString(awkwardName).simplified());
    EXPECT_FALSE(mail["headers"].toArray().contains("Bcc"));
    EXPECT_CONTAINS(mail["text"].toString(), "Motion at Tür");
    EXPECT_EQ(mail["pictures"][0].toString(), QString(jpeg().toHex()));
}

TEST_F(AlertSending, ATargetThatHangsDelaysNoOtherAndRunsIntoItsDeadline) {
    const TcpServer hung([](Connection& client) { client.hang(); });
    start({.cameras = {cameraAt(QString("http://127.0.0.1:%1/").arg(freePort()))},
           .alerts = {{.name = "Dead", .url = hung.url(), .after = 0s},
                      {.name = "Phone", .url = inbox.url(), .after = 0s}}});
    ASSERT_EVENTUALLY(events.count("alert.sent", {{"alert", "Phone"}, {"about", "camera.lost"}}) == 1);
    EXPECT_EQ(events.count("alert.failed"), 0);
    change([](Settings& settings) { settings.limits.set[Limit::Alert] = 10ms; });
    ASSERT_EVENTUALLY(events.count("alert.failed") == 1);
    EXPECT_CONTAINS(station->status().alerts[0].problem, "alert deadline");
    EXPECT_FALSE(loggedBy("alert").empty());
}

TEST_F(AlertSending, OnALineThatIsTooSlowForAPictureTheWordsComeFirstAndThePictureFollows) {
    std::atomic<bool> hasWords = false;
    std::atomic<bool> hasPicture = false;
    const TcpServer slow([&](Connection& client) {
        const Request request = client.readRequest();
        const QByteArray body = client.read(request.header("Content-Length").toLongLong());
        if (body.startsWith("\xFF\xD8") && !hasWords) {
            client.hang();
            return;
        }
        (body.startsWith("\xFF\xD8") ? hasPicture : hasWords) = true;
        client.reply("200 OK");
    });
    const TcpServer source(healthyMjpeg);
    start({.limits = {{{Limit::Alert, 1s}}},
           .cameras = {{.name = "Porch", .url = source.url()}},
           .alerts = {
               {.name = "Phone", .url = slow.url("/home"), .format = AlertFormat::Ntfy, .on = {"trigger.start"}}}});
    ASSERT_TRUE(flows());
    spawn("trigger", station->raiseEvent("Porch", "bell", 1));
    ASSERT_EVENTUALLY(hasWords.load());
    ASSERT_EVENTUALLY(hasPicture.load());
}

TEST_F(AlertSending, AFullQueueKeepsTroubleAndSaysWhatItDropped) {
    inbox.status = 503;
    start({.alerts = {{.name = "Phone", .url = inbox.url(), .on = {"disk.alarm", "files.vanished"}, .after = 0s}}});
    station->events.publish(event::DiskAlarm{"full"});
    ASSERT_EVENTUALLY(station->status().alerts[0].waiting == 1);
    for (int count = 0; count < 250; ++count)
        station->events.publish(event::FilesVanished{count});
    ASSERT_EVENTUALLY(station->status().alerts[0].dropped == 51);
    inbox.status = 200;
    ASSERT_EVENTUALLY(inbox.size() == AlertQueue::mostWaiting);
    EXPECT_EQ(inbox.entries().front().json()["event"], "disk.alarm");
    // The first may have been on its way before any was dropped.
    EXPECT_EQ(inbox.entries()[0].json()["dropped_before"].toInt() + inbox.entries()[1].json()["dropped_before"].toInt(),
              51);
    EXPECT_EQ(inbox.entries().back().json()["count"], 249);
}

TEST_F(AlertSending, TheHeartbeatStopsWhileACameraIsNotRecorded) {
    const TcpServer source(healthyMjpeg);
    Relay relay(source.port());
    start({.cameras = {{.name = "Porch", .url = relay.url("/", "http")}}, .heartbeat = {inbox.url(), 100ms}});
    ASSERT_EVENTUALLY(inbox.size() >= 2);
    EXPECT_EQ(inbox.entries()[0].request.method, "GET");
    relay.mode = Relay::Mode::Drop;
    ASSERT_EVENTUALLY(!live());
    const std::size_t before = inbox.size() + 1; // One may be on its way.
    keepRunningFor(1s);
    EXPECT_LE(inbox.size(), before);
    EXPECT_CONTAINS(station->status().heartbeatProblem, "Porch is not being recorded");
    relay.mode = Relay::Mode::Pass;
    ASSERT_EVENTUALLY(inbox.size() > before);
}

TEST(AlertConfig, ComesBackAsItWasWrittenAndFollowsARename) {
    Settings settings = parseConfig(
        "[[camera]]\nname='Porch'\nurl='rtsp://a/'\n[[alert]]\nname='Mail'\nurl='smtp://m'\nfrom='a@b.c'\n"
        "to='d@e.f'\non=['motion.start']\nafter_s=5\ncameras=['Porch']\n[heartbeat]\nurl='https://h/'\nevery_s=9",
        "f");
    EXPECT_EQ(parseConfig(formatConfig(settings), "f"), settings);
    settings.cameras[0].ownId = std::exchange(settings.cameras[0].name, "Door");
    EXPECT_CONTAINS(formatConfig(settings), R"(cameras = ["Door"])");
    EXPECT_EQ(parseConfig(formatConfig(settings), "f"), settings);
}

TEST(AlertConfig, MistakesAreNamed) {
    for (const auto& [text, complaint] :
         {std::pair{"url='http://a'\non=['camera.lots']", "no event \"camera.lots\""},
          {"url='http://a'\ncameras=['Gate']", "no camera called \"Gate\""},
          {"url='smtp://a'\nfrom='a@b.c'", "plain address in to"},
          {"url='smtp://a'\nfrom=\"a@b.c\\nBcc: x\"\nto='a@b.c'", "plain address in from"},
          {"url='http://a'\nto='a@b.c'", "only for e-mail"},
          {"url='ftp://a'", "http, https, smtp or smtps"}}) {
        EXPECT_THAT(
            [&] { static_cast<void>(parseConfig(QByteArray("[[camera]]\nurl='rtsp://a/'\n[[alert]]\n") + text, "f")); },
            testing::ThrowsMessage<ConfigError>(testing::HasSubstr(complaint)));
    }
}

TEST_F(AlertSending, OneWhoseAddressABackupLackedSaysSoBeforeItIsNeeded) {
    start({.alerts = {{.name = "Phone", .url = QString("http://127.0.0.1:1/") + hiddenMark}}});
    ASSERT_EVENTUALLY(station->status().alerts.at(0).problem.contains("type it again"));
    change([](Settings& settings) { settings.alerts[0].url = "http://127.0.0.1:1/hook"; });
    ASSERT_EVENTUALLY(station->status().alerts.at(0).problem.isEmpty());
}

} // namespace
} // namespace watchpost::test
