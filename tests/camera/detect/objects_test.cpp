// Finding objects: the model's program, the rules, and a station that records and tells by them.
#include "camera/base/files.h"
#include "camera/base/helpers.h"
#include "camera/detect/contrast.h"
#include "camera/detect/helper/protocol.h"
#include "camera/settings/config_file.h"
#include "camera/video/decoder.h"
#include "core/gather.h"
#include "tests/support/broker.h"
#include "tests/support/inbox.h"
#include "tests/support/models.h"
#include "tests/support/program.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"

#include <QDirIterator>
#include <QJsonArray>

namespace watchpost::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<QJsonObject> analysed(const QString& video, const QString& model) {
    Program program({"--analyse", video, "--model", model});
    program.waitForFinished(200'000); // The model has the lowest priority, so a busy machine leaves it little time.
    EXPECT_EQ(program.status(), 0) << program.complaints().toStdString();
    std::vector<QJsonObject> lines;
    for (const QByteArray& line : program.output().trimmed().split('\n'))
        lines.push_back(QJsonDocument::fromJson(line).object());
    return lines;
}

/// The models' programs that this process has started.
std::vector<int> modelHelpers() {
    std::vector<int> found;
    for (QDirIterator tasks("/proc/self/task", QDir::Dirs | QDir::NoDotAndDotDot); tasks.hasNext();) {
        for (const QByteArray& pid : readWhole(tasks.next() + "/children").split(' ')) {
            if (!pid.isEmpty() && readWhole("/proc/" + pid + "/cmdline").contains("watchpost-detect"))
                found.push_back(pid.toInt());
        }
    }
    return found;
}

class ModelLayouts : public testing::TestWithParam<const char*> {};

TEST_P(ModelLayouts, GiveThePersonThatMovesAndNotTheParkedCar) {
    const QTemporaryDir folder;
    QByteArray video;
    for (int frame = 0; frame < 12; ++frame)
        video += toJpeg(Driveway::picture(frame, frame < 4 ? 0 : Driveway::person).scaled(640, 480));
    writeAtomically(folder.filePath("video.mjpeg"), video);
    const auto lines = analysed(folder.filePath("video.mjpeg"), tinyModel(folder, GetParam()));
    ASSERT_EQ(lines.size(), 12U);
    EXPECT_EQ(lines[2]["objects"], QJsonArray());
    // The third frame with motion makes it an event. The first two are then looked at, and in the second the block was
    // at (144, 64). It is 128 wide.
    ASSERT_EQ(lines[6]["objects"].toArray().size(), 1);
    const QJsonValue first = lines[6]["objects"][0];
    EXPECT_EQ(first["label"], "person");
    EXPECT_GT(first["score"].toDouble(), 0.9);
    EXPECT_NEAR(first["box"][0].toInt(), 144, 33);
    EXPECT_NEAR(first["box"][1].toInt(), 64, 33);
    EXPECT_EQ(first["box"][2], 104) << "that is two of the model's cells, in the part of the picture that it was shown";
    const QJsonArray objects = lines[11]["objects"].toArray();
    ASSERT_FALSE(objects.isEmpty());
    for (const QJsonValue object : objects) {
        EXPECT_EQ(object["label"], "person");
        EXPECT_GT(object["track"].toInt(), 0);
        EXPECT_NEAR(object["box"][1].toInt() + (object["box"][3].toInt() / 2.0), 128, 64)
            << "the block goes along this height";
    }
}

INSTANTIATE_TEST_SUITE_P(Both, ModelLayouts, testing::Values("grids", "columns"));

TEST(Models, AFileThatIsNoUsableModelIsRefusedWithTheReason) {
    const QTemporaryDir folder;
    writeAtomically(folder.filePath("page.onnx"), "<html>Not found</html>");
    for (const auto& [path, reason] : {std::pair{folder.filePath("missing.onnx"), "No such file"},
                                       {folder.filePath("page.onnx"), "cannot load it as ONNX"},
                                       {tinyModel(folder, "other"), "neither YOLOX's"}}) {
        Program program({"--analyse", "video", "--model", path});
        EXPECT_EQ(program.status(), 2);
        EXPECT_CONTAINS(program.complaints(), reason);
    }
}

TEST(Models, TheRealOneFindsPeople) {
    const QString video = "/usr/share/doc/opencv-doc/examples/data/vtest.avi";
    if (!qEnvironmentVariableIsSet("WATCHPOST_MODEL") || !QFile::exists(video))
        GTEST_SKIP() << "it needs opencv-doc, and WATCHPOST_MODEL to name yolox_nano.onnx";
    const QTemporaryDir folder;
    ASSERT_EQ(runTool("ffmpeg", "-i " + video + " -frames:v 15 -c copy FILE", folder.filePath("start.avi")), "");
    const QJsonArray objects =
        analysed(folder.filePath("start.avi"), qEnvironmentVariable("WATCHPOST_MODEL")).back()["objects"].toArray();
    EXPECT_GE(objects.size(), 2);
    EXPECT_EQ(objects[0]["label"], "person");
}

TEST(ModelPool, NewEventsGoFirstAndOtherwiseThoseWhoCameFirst) {
    const QTemporaryDir folder;
    const Runtime runtime;
    Budgets budgets;
    ModelPool pool(1, budgets);
    pool.setModel(tinyModel(folder));
    QStringList order;
    const auto use = [&](QString name, ModelPool::Priority priority) -> Async<> {
        const auto turn = co_await pool.takeTurn(priority);
        order << name;
    };
    runOnLoop([&]() -> Async<> {
        using enum ModelPool::Priority;
        const std::vector users{spawn("a", use("old", Recheck)), spawn("b", use("new", NewEvent)),
                                spawn("c", use("old too", Recheck)), spawn("d", use("new too", NewEvent))};
        const Task<> running = spawn("pool", pool.run());
        co_await gather(users);
        running.cancel();
        co_await gatherResults(std::vector{running});
    });
    EXPECT_THAT(order, ElementsAre("new", "new too", "old", "old too"));
}

TEST(ModelPool, LoadsASecondCopyOnlyWhenACameraHasToWait) {
    const QTemporaryDir folder;
    const Runtime runtime;
    Budgets budgets;
    budgets.set({{{Limit::Detect, 30s}}});
    ModelPool pool(2, budgets);
    pool.setModel(tinyModel(folder));
    runOnLoop([&]() -> Async<> {
        const Task<> running = spawn("pool", pool.run());
        const auto first = co_await pool.takeTurn(ModelPool::Priority::Following);
        co_await first->detect(
            {Decoder()
                 .decode(Packet::ofPicture(Track::of(Track::Picture::Jpeg), toJpeg(Driveway::picture(0, 0))))
                 .at(0)},
            wholePicture);
        EXPECT_EQ(modelHelpers().size(), 1U);
        const auto second = co_await waitFor("a turn", 60s, pool.takeTurn(ModelPool::Priority::Following));
        EXPECT_EQ(modelHelpers().size(), 2U);
        running.cancel();
        co_await gatherResults(std::vector{running});
    });
}

TEST(Pace, IsBehindOnlyWhileLooksStayRareAndKeepsUpAgainAfterHalfAMinute) {
    Pace pace;
    TimePoint time{1h};
    const auto lookFor = [&](int seconds, Duration took) {
        for (; seconds > 0; --seconds) {
            pace.noteLook(took, time += 1s);
            pace.review(time);
        }
        return pace.review(time);
    };
    EXPECT_EQ(lookFor(60, 300ms), "");
    EXPECT_EQ(lookFor(2, 1s), "") << "a short rush";
    EXPECT_EQ(lookFor(20, 100ms), "");
    EXPECT_CONTAINS(lookFor(12, 900ms), "only every 900 ms");
    EXPECT_NE(lookFor(25, 100ms), "");
    EXPECT_EQ(lookFor(10, 100ms), "");
}

TEST(Contrast, OfADimPictureIsStretchedInSpiteOfALampAndAnOrdinaryOneIsLeft) {
    QImage dim(200, 100, QImage::Format_RGB32);
    dim.fill(qRgb(20, 20, 20));
    QPainter(&dim).fillRect(0, 0, 60, 100, QColor(50, 50, 50));
    QPainter(&dim).fillRect(150, 0, 12, 12, Qt::white);
    const QImage stretched = withUsualContrast(dim);
    EXPECT_GT(qGray(stretched.pixel(10, 50)) - qGray(stretched.pixel(100, 50)), 180);
    EXPECT_EQ(withUsualContrast(stretched), stretched);
}

/// Speaks to the helper as Watchpost does. Returns the library's name and its answer for one picture.
std::pair<QString, protocol::Reply> answerOf(const QStringList& arguments, const QImage& picture) {
    QProcess helper;
    helper.start(helperPath("watchpost-detect"), arguments);
    const protocol::Request request{picture.width(), picture.height()};
    helper.write(QByteArray(reinterpret_cast<const char*>(&request), sizeof request));
    helper.write(QByteArrayView(picture.constBits(), picture.sizeInBytes()).toByteArray());
    helper.closeWriteChannel();
    helper.waitForFinished(200'000);
    const QByteArray bytes =
        helper.readAllStandardOutput().leftJustified(sizeof(protocol::Greeting) + sizeof(protocol::Reply), 0);
    protocol::Greeting greeting;
    protocol::Reply reply;
    std::memcpy(&greeting, bytes.data(), sizeof greeting);
    std::memcpy(&reply, bytes.data() + sizeof greeting, sizeof reply);
    return {greeting.text.data(), reply};
}

TEST(Models, OnnxRuntimeGivesOpenCvsBoxesAtASizeThatTheFileDoesNotDeclare) {
    const QTemporaryDir folder;
    const bool isReal = qEnvironmentVariableIsSet("WATCHPOST_MODEL");
    const QString model = isReal ? qEnvironmentVariable("WATCHPOST_MODEL") : tinyModel(folder);
    const QImage picture = isReal ? QImage("/usr/share/doc/opencv-doc/examples/data/messi5.jpg")
                                        .scaled(wideModelInput)
                                        .convertToFormat(QImage::Format_RGB32)
                                  : Driveway::picture(0, Driveway::person);
    const auto [library, found] = answerOf({model}, picture);
    if (!library.startsWith("ONNX Runtime") && !qEnvironmentVariableIsSet("WATCHPOST_REQUIRE_ONNX_RUNTIME"))
        GTEST_SKIP() << "this build has no ONNX Runtime";
    const auto [other, expected] = answerOf({model, "--opencv"}, picture);
    EXPECT_CONTAINS(library, "ONNX Runtime");
    EXPECT_CONTAINS(other, "OpenCV");
    ASSERT_GT(expected.count, 0);
    ASSERT_EQ(found.count, expected.count);
    for (const protocol::Found& one : std::span(expected.found).first(expected.count)) {
        EXPECT_TRUE(std::ranges::any_of(found.found, [&](const protocol::Found& twin) {
            return twin.label == one.label &&
                   std::abs(twin.x - one.x) + std::abs(twin.height - one.height) + std::abs(twin.score - one.score) <
                       0.1;
        }));
    }
}

TEST(ObjectKeys, AreReadWrittenAndChecked) {
    const QByteArray camera = "[[camera]]\nurl = 'rtsp://a/'\nrecord = 'objects'\n";
    const Settings settings =
        parseConfig("[detection]\nmodel = 'm.onnx'\n" + camera + "objects = ['Dog']", "/etc/w/c.toml");
    EXPECT_EQ(settings.model, "/etc/w/m.onnx");
    EXPECT_THAT(settings.cameras[0].objects, ElementsAre("dog"));
    EXPECT_EQ(parseConfig(formatConfig(settings), "c.toml"), settings);
    EXPECT_THAT([&] { return parseConfig(camera + "objects = ['people']", "c.toml"); },
                testing::ThrowsMessage<ConfigError>(testing::HasSubstr("c.toml:4: no model knows \"people\"")));
}

class Objects : public StationTest {
protected:
    void watch(Settings settings) {
        settings.station = "Home";
        settings.storage = {.preRoll = 1s, .postRoll = 1s};
        settings.cameras = {{.name = "Porch", .url = driveway.server.url(), .record = Recording::Objects}};
        settings.model = settings.model.isEmpty() ? tinyModel(folder) : settings.model;
        settings.limits.set.insert({{Limit::Detect, 30s}, {Limit::Identify, 40s}});
        start(settings);
        ASSERT_TRUE(flows(25));
    }

    /// On a busy machine the camera may go on recording, because its frames are not judged in time.
    void awaitTheClip() {
        station->change([](Settings& settings) { settings.cameras[0].paused = true; });
        ASSERT_EVENTUALLY(events.count("clip.saved") >= 1);
    }

    void signalModels(int number) {
        ASSERT_THAT(modelHelpers(), testing::Not(IsEmpty()));
        for (const int pid : modelHelpers())
            kill(pid, number);
    }

    Driveway driveway;
    Inbox inbox;
};

TEST_F(Objects, AShadowIsNotKeptAndAPersonIsRecordedLabelledAlertedAndAnnounced) {
    Broker broker;
    watch({.uplinks = {{.name = "Broker", .url = broker.url()}},
           .alerts = {{.name = "Phone", .url = inbox.url(), .format = AlertFormat::Ntfy, .on = {"object.start"}}}});
    EXPECT_TRUE(broker.hears("/person/config"));
    driveway.visitor = Driveway::shadow;
    ASSERT_EVENTUALLY(events.count("motion.start") == 1);
    ASSERT_TRUE(flows(10));
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("motion.end") == 1);
    EXPECT_EQ(events.count("object.start") + events.count("snapshot.saved") + events.count("clip.saved"), 0);

    driveway.visitor = Driveway::person;
    ASSERT_EVENTUALLY(events.count("object.start", {{"label", "person"}}) == 1);
    std::vector<Detection> boxes; // On a slow machine, a box can be too old to show before the next one comes.
    ASSERT_EVENTUALLY(!(boxes = camera().objects()).empty());
    EXPECT_EQ(boxes.at(0).label, "person");
    EXPECT_TRUE(broker.hears("watchpost/Home/Porch/objects/person ON"));
    ASSERT_EVENTUALLY(inbox.size() == 1);
    EXPECT_TRUE(inbox.entries()[0].body.startsWith("\xff\xd8"));
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("object.end") == 1);
    awaitTheClip();
    EXPECT_EQ(events.count("object.start"), 1) << "the parked car raises nothing";
    const auto motions = runOnLoop(station->readCatalogue({}, 0))->cameras.at("Porch").motions;
    ASSERT_EQ(motions.size(), 2U);
    EXPECT_THAT(motions[0].labels, IsEmpty());
    EXPECT_THAT(motions[1].labels, ElementsAre("person"));
    EXPECT_EQ(folder.filePath("data/" + motions[1].text), events.last("snapshot.saved", "path"));
}

TEST_F(Objects, WhatMovesLikeAVisitorAndHasNoNameIsRecordedAndRaisesNoAlert) {
    watch({.alerts = {{.name = "Phone", .url = inbox.url(), .on = {"object.start"}}}});
    const WallTime came = wallTimeNow();
    driveway.visitor = Driveway::stranger;
    ASSERT_EVENTUALLY(events.count("snapshot.saved") >= 1 && camera().activity().recording);
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("motion.end") == 1);
    awaitTheClip();
    const Catalogue::Timeline porch = runOnLoop(station->readCatalogue({}, 0))->cameras.at("Porch");
    EXPECT_LE(porch.clips.at(0).start, came);
    EXPECT_CONTAINS(porch.motions.at(0).nearMiss, "moved like a visitor");
    EXPECT_EQ(events.count("object.start") + events.count("detection.failed") + inbox.size(), 0);
}

TEST_F(Objects, AModelThatAnswersTooRarelyIsSaidToBeBehind) {
    watch({.alerts = {{.name = "Phone", .url = inbox.url(), .on = {"detection.behind"}, .after = 1s}}});
    driveway.visitor = Driveway::person;
    ASSERT_EVENTUALLY(events.count("object.start") == 1);
    for (int look = 0; look < 20 && events.count("detection.behind") == 0; ++look) {
        signalModels(SIGSTOP);
        ASSERT_TRUE(flows(25));
        signalModels(SIGCONT);
        ASSERT_TRUE(flows(1));
    }
    EXPECT_CONTAINS(events.last("detection.behind", "reason"), "crossings may be missed");
    ASSERT_EVENTUALLY(inbox.size() == 1);
}

TEST_F(Objects, CrossingsLaterInALongEventBringPicturesOfTheirOwn) {
    watch({});
    change([](Settings& settings) { settings.cameras[0].places = {{.name = "Gate", .line = {{0.45, 0}, {0.45, 1}}}}; });
    driveway.visitor = Driveway::person;
    ASSERT_EVENTUALLY(events.count("line.crossed") >= 2);
    const int saved = events.count("snapshot.saved");
    ASSERT_EVENTUALLY(events.count("snapshot.saved") >= saved + 2);
}

TEST_F(Objects, AVisitKeepsAPictureThatShowsItsVisitor) {
    watch({});
    driveway.visitor = Driveway::person;
    std::vector<Visit> visits;
    ASSERT_EVENTUALLY(!(visits = runOnLoop(station->readVisits({}, {}))).empty() && !visits[0].picture.isEmpty());
    const QImage part = runOnLoop(station->thumbnail(visits[0].picture, {32, 32}, visits[0].pictureBox));
    int ofVisitor = 0;
    for (int pixel = 0; pixel < part.width() * part.height(); ++pixel) {
        const QColor colour = part.pixelColor(pixel % part.width(), pixel / part.width());
        const QColor wanted(Driveway::person);
        ofVisitor += std::abs(colour.red() - wanted.red()) + std::abs(colour.green() - wanted.green()) < 60 ? 1 : 0;
    }
    EXPECT_GT(ofVisitor, part.width() * part.height() / 10);
}

TEST_F(Objects, ALabelThatComesAfterTheEventHasEndedStillKeepsItWithItsPreRoll) {
    watch({});
    runOnLoop(station->testModel(station->settings().model));
    signalModels(SIGSTOP);
    const WallTime arrived = wallTimeNow();
    driveway.visitor = Driveway::person;
    ASSERT_TRUE(flows(12));
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("motion.end") == 1);
    signalModels(SIGCONT);
    ASSERT_EVENTUALLY(events.count("object.start") == 1);
    ASSERT_TRUE(flows(10));
    awaitTheClip();
    const Catalogue::Timeline porch = runOnLoop(station->readCatalogue({}, 0))->cameras.at("Porch");
    EXPECT_LE(porch.clips.at(0).start, arrived - 1000);
    EXPECT_THAT(porch.motions.at(0).labels, ElementsAre("person"));
}

TEST_F(Objects, AModelThatHangsFallsBackToMotionWhichIsRecordedAlertedAndLogged) {
    watch({.limits = {{{Limit::Detect, 300ms}}},
           .alerts = {{.name = "Phone", .url = inbox.url(), .on = {"object.start"}}}});
    runOnLoop(station->testModel(station->settings().model));
    signalModels(SIGSTOP);
    driveway.visitor = Driveway::shadow;
    ASSERT_EVENTUALLY(events.count("detection.failed") == 1 && inbox.size() == 1);
    EXPECT_CONTAINS(events.last("detection.failed", "reason"), "300 ms (detect deadline)");
    EXPECT_EQ(inbox.entries()[0].json()["event"], "motion.start");
    EXPECT_CONTAINS(loggedBy("detect").at(0).sentence(), "local fallback");
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("clip.saved") == 1);
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Objects, AMissingModelIsShownAndAllMotionIsKept) {
    watch({.model = folder.filePath("gone.onnx")});
    ASSERT_EVENTUALLY(station->status().modelProblem.contains("No such file"));
    driveway.visitor = Driveway::shadow;
    ASSERT_EVENTUALLY(camera().activity().recording && events.count("snapshot.saved") == 1);
    EXPECT_CONTAINS(loggedBy("detection").at(0).sentence(), "No such file");
}

TEST_F(Objects, WithNoModelMotionDecidesAndDnnIsNotLoaded) {
    start(CameraSettings{.name = "Porch", .url = driveway.server.url(), .record = Recording::Objects});
    ASSERT_TRUE(flows(5));
    driveway.visitor = Driveway::shadow;
    ASSERT_EVENTUALLY(camera().activity().recording);
    EXPECT_THAT(modelHelpers(), IsEmpty());
    EXPECT_FALSE(readWhole("/proc/self/maps").contains("libopencv_dnn"));
    EXPECT_EQ(events.count("detection.failed"), 0);
}

} // namespace
} // namespace watchpost::test
