// The API as proxies, players and old dashboards use it.
#include "camera/api/byte_range.h"
#include "camera/configuration/certificate.h"
#include "tests/support/file_servers.h"
#include "tests/support/filmed.h"
#include "tests/support/served_station.h"

#include <QCryptographicHash>

namespace watchpost::test {
namespace {

class ApiClients : public ServedStationTest {
protected:
    void serveFootage() {
        serve({.storage = {.freeGigabytes = 0}, .cameras = {cameraAt(rtsp.url(), "Front/Porch")}});
        record(station->archive().store(), "Front/Porch", Film().packets(folder), now() - 1min);
        ASSERT_TRUE(flows(10, "Front/Porch"));
    }
    [[nodiscard]] CurlReply proxied(const QString& route, const QStringList& more = {}, bool stream = false) const {
        return curl(proxy.url() + "cams/api/v1" + route, QStringList{"-u", ":just-looking"} + more, stream);
    }
    [[nodiscard]] bool isServing() {
        station->sampleLanes();
        const auto isRequest = [](const auto& entry) {
            return entry.second.name.startsWith("GET") && !entry.second.end;
        };
        return std::ranges::any_of(
            station->lanes(), [&](const auto& entry) { return std::ranges::any_of(entry.second.spans, isRequest); });
    }
    void makeCertificate() const {
        QProcess::execute(
            "openssl",
            QString("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shed").split(' ')
                << "-keyout" << api.key << "-out" << api.certificate);
    }
    [[nodiscard]] int statusWithAnnouncedPin() const {
        return curl(urlOf("/metrics"),
                    {"-k", "-u", ":just-looking", "--pinnedpubkey", events.last("api.listening", "certificate_pin")})
            .status;
    }

    RtspServer rtsp;
    Nginx proxy{"off", "location /cams/ { proxy_pass " + api.url() + "/; }"};
    QString porch = "/cameras/Front%2FPorch/";
};

TEST_F(ApiClients, EachRouteOfTheManualWorksBehindNginx) {
    serveFootage();
    for (const QString& route : {QString("/cameras"), porch + "snapshot.jpg", porch + "coverage", porch + "export"})
        EXPECT_EQ(proxied(route).status, 200) << route.toStdString();
    EXPECT_TRUE(proxied(porch + "live.mp4", {}, true).body.contains("ftyp"));
    const CurlReply told = proxied("/events", {}, true);
    EXPECT_TRUE(told.body.contains("data: "));
    EXPECT_LT(told.body.size(), 4000) << "it was held back until a buffer was full";
}

TEST_F(ApiClients, AnOldPasswordThatComesAgainAndAgainShutsNobodyOut) {
    serve({});
    ASSERT_EQ(curl(proxy.url() + "cams/metrics", {"-u", ":old"}).status, 401);
    const CurlReply flood =
        curl(proxy.url() + "cams/metrics?[1-60]", {"--no-globoff", "-Z", "--parallel-immediate", "-u", ":old"});
    EXPECT_EQ(flood.body.count("the password is wrong"), 60);
    EXPECT_EQ(proxied("/cameras").status, 200);
}

TEST_F(ApiClients, HeadGivesTheHeadAndLeavesNoTaskOrDeadline) {
    serveFootage();
    for (const QString& route : {QString("/cameras"), QString("/events"), porch + "live.mp4", porch + "export"})
        EXPECT_EQ(curl(urlOf("/api/v1" + route), {"-I", "-u", ":just-looking"}).status, 200) << route.toStdString();
    EXPECT_EQ(curl(urlOf("/metrics"), {"-I"}).status, 401);
    ASSERT_EVENTUALLY(!isServing());
    EXPECT_EQ(events.count("cancellation", {{"cause", "deadline"}}), 0);
}

TEST_F(ApiClients, AnExportComesInRangesWithItsIndexFirst) {
    serveFootage();
    const QString route =
        porch + "export?from=" + isoTime(wallTimeNow() - 90'000) + "&to=" + isoTime(wallTimeNow() - 30'000);
    const QByteArray whole = proxied(route).body;
    EXPECT_LT(whole.indexOf("moov"), whole.indexOf("mdat"));
    const CurlReply middle = proxied(route, {"-r", "100-299"});
    EXPECT_EQ(middle.status, 206);
    EXPECT_EQ(middle.body, whole.sliced(100, 200));
    EXPECT_EQ(proxied(route, {"-r", "-50"}).body, whole.last(50));
    EXPECT_EQ(proxied(route, {"-r", QString::number(whole.size()) + '-'}).status, 416);
}

TEST_F(ApiClients, AResumedDownloadNeverJoinsTwoFiles) {
    serveFootage();
    const QString route =
        porch + "export?from=" + isoTime(wallTimeNow() - 90'000) + "&to=" + isoTime(wallTimeNow() - 30'000);
    const QByteArray whole = proxied(route, {"-r", "0-"}).body;
    const QString tag = '"' + QCryptographicHash::hash(whole, QCryptographicHash::Sha256).toHex() + '"';
    EXPECT_EQ(proxied(route + "&container=mkv", {"-r", "0-9"}).status, 206);
    EXPECT_EQ(proxied(route, {"-r", "100-", "-H", "If-Range: " + tag}).body, whole.sliced(100));
    EXPECT_EQ(proxied(route, {"-r", "100-", "-H", "If-Range: \"another\""}).body, whole);
    EXPECT_EQ(proxied(route, {"-r", "100-", "-H", "If-Match: \"another\""}).status, 412);
}

TEST(ByteRange, ThatCannotBeUnderstoodIsIgnored) {
    for (const char* header :
         {"", "bytes=-", "bytes=5-2", "bytes=0-1,4-5", "frames=0-1", "bytes=0-99999999999999999999"})
        EXPECT_FALSE(ByteRange::of(header, 10)) << header;
}

TEST_F(ApiClients, ARenewedCertificateIsPickedUp) {
    api.certificate = folder.filePath("cert.pem");
    api.key = folder.filePath("key.pem");
    makeCertificate();
    serve({});
    const QString first = events.last("api.listening", "certificate_pin");
    makeCertificate();
    ASSERT_EVENTUALLY(events.last("api.listening", "certificate_pin") != first);
    EXPECT_EQ(statusWithAnnouncedPin(), 200);
}

TEST_F(ApiClients, ACertificateOfItsOwnIsPrivateAndKeepsItsPin) {
    api.certificate = "auto";
    serve({});
    EXPECT_EQ(statusWithAnnouncedPin(), 200);
    EXPECT_FALSE(QFile::permissions(folder.filePath("data/certificate.pem")).testFlag(QFile::ReadOther));
    change([](Settings& settings) { settings.api->password = "another"; });
    ASSERT_EVENTUALLY(events.count("api.listening") == 2);
    EXPECT_EQ(events.count("api.listening", {{"certificate_pin", events.last("api.listening", "certificate_pin")}}), 2);
}

} // namespace
} // namespace watchpost::test
