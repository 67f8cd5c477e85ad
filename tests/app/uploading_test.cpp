// Uploads and the broker, in the whole program.
#include "camera/storage/stored_file.h"
#include "tests/support/broker.h"
#include "tests/support/program.h"
#include "tests/support/upload_server.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class Uploading : public testing::Test {
protected:
    /// Files that the next start finds and queues.
    void leave(int count, FileKind kind = FileKind::Snapshot, qsizetype bytes = 2000) {
        for (int i = 0; i < count; ++i) {
            const StoredFile file = StoredFile::named({"Porch"}, kind, ++time, kind == FileKind::Clip ? "mp4" : "jpg");
            writeAtomically(folder.filePath("data/" + file.path), QByteArray(bytes, 'x'));
        }
    }
    QStringList sendingTo(const QString& url, const QString& more = {}, const QString& camera = "paused = true") {
        return headlessIn(folder, "station = 'Home'\n[storage]\nmin_free_gb = 0\n" + cameraTable(web.url(), camera) +
                                      "[[uplink]]\nname = 'NAS'\nurl = '" + url + "'\nbackup = false\n" + more);
    }

    QTemporaryDir folder;
    TcpServer web{healthyMjpeg};
    WallTime time = wallTimeNow() - 60'000;
};

TEST_F(Uploading, ABacklogGoesAFewAtOnceOverKeptConnectionsInItsOrderOfPriority) {
    leave(20, FileKind::Clip);
    leave(20);
    leave(20, FileKind::MotionSnapshot);
    {
        Program queueing(sendingTo("http://127.0.0.1:" + QString::number(freePort())));
        ASSERT_EVENTUALLY(queueing.events().count("file.recovered") == 60);
    }
    std::mutex mutex;
    QByteArrayList order;
    int atOnce = 0;
    int mostAtOnce = 0;
    const UploadServer nas([&](Connection& client, const Request& request) {
        std::unique_lock lock(mutex);
        order << request.target;
        mostAtOnce = std::max(mostAtOnce, ++atOnce);
        lock.unlock();
        client.pause(100ms);
        lock.lock();
        --atOnce;
        return request.header("Expect").isEmpty();
    });
    Program program(sendingTo(nas.server.url()));
    ASSERT_EVENTUALLY(program.events().count("upload.done") == 60);
    const std::scoped_lock lock(mutex);
    ASSERT_EQ(order.size(), 60) << "none is sent twice";
    EXPECT_GE(mostAtOnce, 3);
    EXPECT_LE(nas.server.connections(), 6);
    for (int i = 0; i < 14; ++i) { // Six at once may overtake each other.
        EXPECT_TRUE(order[i].endsWith("_motion.jpg"));
        EXPECT_TRUE(order[59 - i].endsWith(".mp4"));
    }
}

TEST_F(Uploading, ACancelledUploadResetsItsConnection) {
    leave(1, FileKind::Snapshot, 20'000'000);
    std::atomic<bool> cancelled = false;
    std::atomic<qint64> cameAfterwards = -1;
    const TcpServer nas([&](Connection& client) {
        client.readRequest();
        client.send("HTTP/1.1 100 Continue\r\n\r\n");
        while (!cancelled && client.pause(10ms)) {
        }
        cameAfterwards = client.read(20'000'000).size();
    });
    Program program(sendingTo(nas.url()));
    ASSERT_EVENTUALLY(nas.connections() == 1);
    keepRunningFor(500ms);
    ASSERT_EQ(program.stop(), 0);
    cancelled = true;
    ASSERT_EVENTUALLY(cameAfterwards >= 0);
    EXPECT_LT(cameAfterwards, 300'000) << "only what the server's own buffers held";
}

TEST_F(Uploading, ADeadServerIsToldOfOnceAndSoIsItsReturn) {
    leave(3);
    const int port = freePort();
    Program program(sendingTo("http://127.0.0.1:" + QString::number(port)));
    ASSERT_EVENTUALLY(program.complaints().contains("NAS: cannot connect to"));
    keepRunningFor(1s);
    const UploadServer nas({}, port);
    ASSERT_EVENTUALLY(program.events().count("upload.done") == 3 && program.complaints().contains("NAS: up again"));
    EXPECT_EQ(program.events().count("uplink.down", {{"uplink", "NAS"}}), 1);
    EXPECT_CONTAINS(program.events().last("uplink.down", "reason"), "connection refused");
    EXPECT_EQ(program.events().count("uplink.up", {{"uplink", "NAS"}}), 1);
}

TEST_F(Uploading, AMissingFolderThatIsAnswered403IsMade) {
    leave(1);
    std::atomic<int> made = 0;
    const UploadServer apache([&](Connection& client, const Request& request) {
        if (request.method == "MKCOL")
            return ++made, !client.reply("201 Created", "Connection: close\r\n");
        return made == 3 || !client.reply("403 Forbidden", "Connection: close\r\n");
    });
    Program program(sendingTo(apache.server.url()));
    ASSERT_EVENTUALLY(program.events().count("upload.done") == 1);
}

TEST_F(Uploading, AnS3PrefixIsEncodedAsItIsSignedAndA307Passes) {
    leave(1);
    std::atomic<int> requests = 0;
    const UploadServer bucket([&](Connection& client, const Request&) {
        return ++requests > 1 || !client.reply("307 Temporary Redirect", "Location: https://other.invalid/\r\n");
    });
    Program program(
        sendingTo(bucket.server.url("/bucket/a b+c%21 100%", "s3"), "tls = false\nusername = 'id'\npassword = 'key'"));
    ASSERT_EVENTUALLY(program.events().count("upload.done") == 1);
    EXPECT_CONTAINS(bucket.files().begin()->first, "/bucket/a%20b%2Bc%21%20100%25/Home/Porch/");
}

TEST_F(Uploading, TheDemoUsesNoProxy) {
    const TcpServer proxy(&Connection::hang);
    Program program(QStringList{"-u", "no_proxy", "-u", "NO_PROXY", "http_proxy=" + proxy.url(), Program::binary} +
                        headlessIn(folder, ""),
                    "env");
    ASSERT_EVENTUALLY(program.events().count("upload.done") > 0 || proxy.connections() > 0);
    EXPECT_EQ(proxy.connections(), 0);
}

TEST_F(Uploading, ASecondLaunchDoesNotReachTheBroker) {
    Broker broker;
    Relay relay(broker.port());
    const QStringList arguments = sendingTo(relay.url("", "mqtt"));
    Program first(arguments);
    ASSERT_TRUE(broker.hears("Home/status online"));
    EXPECT_EQ(Program(arguments).status(), 1);
    EXPECT_EQ(relay.connections(), 1);
}

TEST_F(Uploading, TheWillOfAnEarlierConnectionLeavesNoRunningStationOffline) {
    Broker broker;
    const QStringList arguments = sendingTo(broker.url());
    {
        // Its connection stays open, as after a power cut, while another takes its place.
        Program frozen(arguments);
        ASSERT_TRUE(broker.hears("Home/status online"));
        frozen.signal(SIGSTOP);
        ASSERT_TRUE(QFile::rename(folder.filePath("data"), folder.filePath("locked")));
        Program successor(arguments);
        ASSERT_EVENTUALLY(broker.count("Home/status online") == 2);
        frozen.signal(SIGKILL);
        keepRunningFor(5s);
        EXPECT_EQ(broker.count("Home/status offline"), 0);
    }
    EXPECT_TRUE(broker.hears("Home/status offline")) << "a station that is killed is offline";
}

TEST_F(Uploading, WhatTheBrokersAccessListDeniesIsNotSent) {
    Broker broker(freePort(), "topic read #\ntopic write watchpost/+/status\ntopic write watchpost/+/+/status\n");
    leave(1);
    Program program(sendingTo(broker.url()));
    ASSERT_EVENTUALLY(program.events().count("upload.parked") + program.events().count("upload.done") == 1);
    EXPECT_EQ(program.events().last("upload.parked", "reason"),
              "the broker refused watchpost/Home/Porch/snapshot: not authorized");
    EXPECT_CONTAINS(program.events().last("uplink.down", "reason"), "not authorized");
}

TEST_F(Uploading, ABrokerThatKnowsNoMqtt5IsSpokenToIn311) {
    const TcpServer old([](Connection& client) {
        const bool version311 = client.read(9).endsWith("MQTT\4");
        client.send(QByteArray("\x20\2\0", 3) + (version311 ? '\0' : '\1'));
        if (version311)
            client.hang();
    });
    Program program(sendingTo(old.url("", "mqtt")));
    ASSERT_EVENTUALLY(old.connections() == 2);
    keepRunningFor(1s);
    EXPECT_EQ(old.ended(), 1);
    EXPECT_EQ(program.events().count("uplink.down"), 0);
}

TEST_F(Uploading, MqttsToARefusingPortFailsWithoutWaitingForItsDeadline) {
    Program program(sendingTo("mqtts://127.0.0.1:" + QString::number(freePort()), "[timeouts]\nattempt_ms = 600000"));
    ASSERT_EVENTUALLY(program.events().last("uplink.down", "reason").contains("refused"));
}

TEST_F(Uploading, TheBrokerIsReachedFromAHighDescriptor) {
    Broker broker;
    const QString fillDescriptors =
        R"(ulimit -n 2048; for ((n = 3; n < 1100; ++n)); do eval "exec $n</dev/null"; done; exec "$@")";
    Program program(QStringList{"-c", fillDescriptors, "bash", Program::binary} +
                        sendingTo(broker.url(), {}, "record = 'off'"),
                    "bash");
    EXPECT_TRUE(broker.hears("Home/Porch/status online"));
}

} // namespace
} // namespace watchpost::test
