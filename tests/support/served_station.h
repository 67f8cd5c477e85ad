// A real station with its API on loopback, and curl to ask it.
#pragma once

#include "camera/api/api_server.h"
#include "camera/base/files.h"
#include "camera/contract/wire.h"
#include "tests/support/cameras.h"
#include "tests/support/station_fixture.h"
#include "tests/support/tcp_server.h"
#include "tests/support/waiting.h"

namespace watchpost::test {

struct CurlReply {
    [[nodiscard]] QJsonValue json() const { return wire::fromText(body); }

    int status = 0;
    QString type;
    QByteArray body;
};

/// The event loop runs meanwhile. A stream is read until its first bytes have come.
inline CurlReply curl(const QString& url, const QStringList& more = {}, bool stream = false) {
    const QTemporaryDir folder;
    Child child("curl",
                QStringList{"-sgN", "--noproxy", "*", "--path-as-is", "-D", folder.filePath("head"), url} + more);
    EXPECT_TRUE(
        eventually([&] { return child.state() == QProcess::NotRunning || (stream && !child.output().isEmpty()); }));
    const QString head = readWhole(folder.filePath("head"));
    return {head.section(' ', 1, 1).toInt(), QRegularExpression("Content-Type: ([^;\r]*)").match(head).captured(1),
            child.output()};
}

class ServedStationTest : public StationTest {
protected:
    void serve(Settings settings, Configuration::Setup configuration = {}) {
        settings.station = "Shed";
        settings.api = api;
        start(std::move(settings), std::move(configuration));
        spawn(ApiServer::taskName(), server.emplace(*station, station->archive()).run());
        ASSERT_EVENTUALLY(events.count("api.listening") + events.count("api.failed") > 0);
    }
    void TearDown() override {
        endTasks();
        server.reset();
        StationTest::TearDown();
    }

    [[nodiscard]] QString urlOf(const QString& path) const { return api.url() + path; }
    [[nodiscard]] CurlReply get(const QString& route, bool stream = false) const {
        return curl(urlOf("/api/v1" + route), {"-u", "any:" + api.password}, stream);
    }
    [[nodiscard]] CurlReply post(const QString& route, const QJsonObject& body) const {
        return curl(urlOf("/api/v1" + route), {"--oauth2-bearer", api.password, "--json", wire::toText(body)});
    }

    ApiSettings api{.listen = "127.0.0.1:" + QString::number(freePort()),
                    .password = "all:rights",
                    .readOnlyPassword = "just-looking"};
    std::optional<ApiServer> server;
};

} // namespace watchpost::test
