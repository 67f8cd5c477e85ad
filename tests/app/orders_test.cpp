// Mode, quiet and events from outside, and the loss of another station, in the whole program.
#include "tests/support/broker.h"
#include "tests/support/inbox.h"
#include "tests/support/program.h"
#include "tests/support/served_station.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class Orders : public testing::Test {
protected:
    void start(const QString& more) {
        program.emplace(headlessIn(folder, "station = 'Home'\n" + cameraTable(still.url()) + more));
        ASSERT_EVENTUALLY(program->events().count("camera.live") > 0 &&
                          QFile::exists(folder.filePath("data/station.sock")));
    }

    int order(const QStringList& arguments) {
        Program shell(arguments + QStringList{"--data-dir", folder.filePath("data")});
        const int status = shell.status();
        complaint = shell.complaints();
        return status;
    }

    QTemporaryDir folder;
    TcpServer still{
        [](Connection& client) { streamMjpeg(client, [](int number) { return part(scene(number % 2)); }); }};
    Inbox inbox;
    std::optional<Program> program;
    QString complaint;
};

TEST_F(Orders, ModeAndQuietOutliveAKillAndQuietEndsByItself) {
    const QString alert = "[[alert]]\non = ['trigger.start']\nmodes = ['home']\nurl = '" + inbox.url() + "'";
    start(alert);
    ASSERT_EQ(order({"--mode", "home"}), 0);
    ASSERT_EQ(order({"--quiet", "600", "--camera", "Porch"}), 0);
    EXPECT_EQ(program->events().last("mode.changed", "by", {{"mode", "home"}}), "the command line");
    program.reset();

    start(alert);
    ASSERT_EQ(order({"--trigger", "gardener", "--camera", "Porch", "--seconds", "1"}), 0);
    ASSERT_EVENTUALLY(!program->clips().isEmpty()) << "quiet stops no recording";
    EXPECT_GT(frameTimes(program->clips().first()).size(), 20U);
    EXPECT_EQ(inbox.size(), 0U);

    ASSERT_EQ(order({"--quiet", "0.5", "--camera", "Porch"}), 0);
    ASSERT_EVENTUALLY(program->events().count("mode.changed", {{"by", "its deadline"}}) == 1);
    ASSERT_EQ(order({"--trigger", "door", "--camera", "Porch"}), 0);
    ASSERT_EVENTUALLY(inbox.size() == 1);
    EXPECT_EQ(inbox.entries()[0].json()["trigger_text"], "door");
}

TEST_F(Orders, WhatMakesNoSenseIsRefusedByName) {
    EXPECT_EQ(order({"--mode", "away"}), 1);
    EXPECT_CONTAINS(complaint, "no station");
    start({});
    for (const auto& [arguments, cause] : {std::pair{QStringList{"--mode", "out"}, "home or away"},
                                           {{"--quiet", "1h"}, "number of seconds"},
                                           {{"--quiet", "1e8"}, "30 days"},
                                           {{"--quiet", "5", "--camera", "Gate"}, "no camera"},
                                           {{"--trigger", "door"}, "needs --camera"},
                                           {{"--mode", "home", "--quiet", "5"}, "no other job"}}) {
        EXPECT_EQ(order(arguments), 2) << cause;
        EXPECT_CONTAINS(complaint, cause);
    }
}

TEST_F(Orders, ABrokerIsObeyedButNotItsRetainedMessages) {
    Broker broker;
    const auto publish = [&](const QString& topic, const QString& payload, const QStringList& flags = {}) {
        Child publisher("mosquitto_pub", QStringList{"-h", "127.0.0.1", "-p", QString::number(broker.port()), "-t",
                                                     "watchpost/Home/" + topic, "-m", payload} +
                                             flags);
        ASSERT_EVENTUALLY(publisher.state() == QProcess::NotRunning);
    };
    publish("quiet/set", "600", {"-r"});
    start("[[uplink]]\nname = 'HA'\ncommands = true\nurl = '" + broker.url() + "'");
    ASSERT_TRUE(broker.hears("watchpost/Home/mode away"));
    EXPECT_TRUE(broker.hears("homeassistant/select/") && broker.hears("homeassistant/button/"));

    publish("quiet/set", "700", {"-r"});
    publish("mode/set", "garden");
    publish("mode/set", "home");
    publish("Porch/trigger", "door");
    ASSERT_EVENTUALLY(program->events().count("trigger.start", {{"source", "command"}, {"text", "door"}}) == 1);
    EXPECT_EQ(program->events().count("mode.changed"), 1);
    EXPECT_EQ(program->events().last("mode.changed", "by"), "MQTT (HA)");
    EXPECT_EQ(program->events().count("command.refused"), 1);
    EXPECT_TRUE(broker.hears("watchpost/Home/mode home"));
}

TEST_F(Orders, ALostStationIsToldOfByItsNameEvenIfItIsDownAtStart) {
    const QTemporaryDir other;
    const QString address = "127.0.0.1:" + QString::number(freePort());
    const QStringList shedArguments = headlessIn(other, "station = 'Shed'\n" + cameraTable(still.url()) +
                                                            "[api]\npassword = 'letmein1'\nlisten = '" + address + "'");
    std::optional<Program> shed(shedArguments);
    const QString config = "[[remote]]\npassword = 'letmein1'\nurl = 'http://" + address +
                           "'\n[[alert]]\nafter_s = 3\nurl = '" + inbox.url() + "'";
    ASSERT_EVENTUALLY(shed->events().count("api.listening") == 1);
    start(config);
    ASSERT_EVENTUALLY(QFile::exists(stateFileOf("station", "http://" + address)));
    ASSERT_EQ(program->stop(), 0);

    shed.reset();
    start(config);
    ASSERT_EVENTUALLY(inbox.size() == 1);
    EXPECT_CONTAINS(inbox.entries()[0].json()["message"].toString(), "The station Shed is lost");
    shed.emplace(shedArguments);
    ASSERT_EVENTUALLY(inbox.size() == 2);
    EXPECT_EQ(inbox.entries()[1].json()["event"], "station.live");
}

} // namespace
} // namespace watchpost::test
