// The file and the dialogs as two editors of the same settings, and what a rename keeps.
#include "camera/base/files.h"
#include "tests/support/activities.h"
#include "tests/support/run_on_loop.h"
#include "tests/ui/window_fixture.h"

namespace watchpost::test {
namespace {

class Editing : public WindowTest {
protected:
    void openWithPorch() {
        saveConfig({.storage = {.freeGigabytes = 0}, .cameras = {cameraAt(web.url())}}, configPath);
        open(loadConfig(configPath));
        ASSERT_TRUE(flows(2));
        QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
    }
    void editByHand(const std::function<void(Settings&)>& edit) const {
        Settings settings = loadConfig(configPath);
        edit(settings);
        writeAtomically(configPath, formatConfig(settings));
    }
    QStringList camerasInReview() {
        QStringList names;
        const auto catalogue = runOnLoop(station->readCatalogue({}, 0));
        for (const auto& [name, timeline] : catalogue->cameras)
            names << name;
        return names;
    }

    TcpServer web{healthyMjpeg};
};

TEST_F(Editing, AHandEditSurvivesAPauseThatComesBeforeItIsNoticed) {
    openWithPorch();
    editByHand([](Settings& settings) { settings.storage.keepDays = 90; });
    trigger("pauseCamera");
    ASSERT_EVENTUALLY(loadConfig(configPath).cameras.at(0).paused);
    EXPECT_EQ(loadConfig(configPath).storage.keepDays, 90);
    EXPECT_EQ(station->settings(), loadConfig(configPath));
}

/// Each key of the struct must differ from its default in one of the entries, so that a new key has to join the test.
template <class Entry>
void expectEveryKeyToBeSet(const std::vector<Entry>& entries) {
    const Entry usual;
    std::map<QString, bool> isSet;
    for (const Entry& entry : entries)
        forEachField(
            [&](const Key& key, const auto& value, const auto& byDefault) {
                isSet[key.member] |= key.name == Key::notStored || value != byDefault;
            },
            entry, usual);
    EXPECT_THAT(isSet, testing::Each(testing::Pair(testing::_, true)));
}

TEST_F(Editing, SavingAnUplinkOrAnAlertUnchangedKeepsEveryKey) {
    const Access login{"owner", "secret"};
    const Settings settings{
        .cameras = {{.name = "Porch",
                     .url = "rtsp://127.0.0.1/",
                     .paused = true,
                     .places = {{.name = "Gate", .line = QList<QPointF>{{0, 0}, {1, 1}}}}}},
        .uplinks =
            {{.name = "NAS",
              .url = "http://127.0.0.1:1/",
              .access = {{}, "token"},
              .auth = Auth::Bearer,
              .live = true,
              .keepDays = 9,
              .backup = false,
              .ownId = "attic"},
             {.name = "Bucket", .url = "s3://127.0.0.1:1/bucket", .access = login, .region = "fr-par", .tls = false},
             {.name = "Broker", .url = "mqtt://127.0.0.1:1/", .commands = true}},
        .alerts = {{.name = "Phone",
                    .url = "http://127.0.0.1:1/home",
                    .access = {{}, "token"},
                    .auth = Auth::Bearer,
                    .format = AlertFormat::Ntfy,
                    .on = {"object.start"},
                    .after = 7s,
                    .cameras = QStringList("Porch"),
                    .schedule = Schedule(QStringList("Mon-Sun 22:00-06:00")),
                    .modes = {"away"},
                    .labels = {"person"},
                    .places = {"Gate"},
                    .attach = Attachment::Clip,
                    .dailyLimit = 40},
                   {.name = "Mail",
                    .url = "smtp://127.0.0.1:1",
                    .on = {"camera.lost"},
                    .from = "home@example.org",
                    .to = {"owner@example.org"}}}};
    expectEveryKeyToBeSet(settings.uplinks);
    expectEveryKeyToBeSet(settings.alerts);
    open(settings);
    trigger("settings");
    for (const auto& [kind, count] : {std::pair("Uplink", 3), {"Alert", 2}}) {
        auto* edit = find<QAbstractButton>(QString("edit") + kind);
        auto* list = edit->parentWidget()->findChild<QAbstractItemView*>();
        for (int row = 0; row < count; ++row) {
            list->setCurrentIndex(list->model()->index(row, 0));
            edit->click();
            const QPointer<QWidget> dialog = find(QString(kind).toLower() + "Dialog");
            find<QAbstractButton>("save", dialog)->click();
            ASSERT_EVENTUALLY(!dialog || !dialog->isVisible());
        }
    }
    EXPECT_EQ(station->settings().uplinks, settings.uplinks);
    EXPECT_EQ(station->settings().alerts, settings.alerts);
}

TEST_F(Editing, AHandEditSurvivesDialogsThatWereAlreadyOpen) {
    openWithPorch();
    trigger("settings");
    type("grab_ms", "7 s");
    trigger("edit");
    editByHand([](Settings& settings) {
        settings.storage.keepDays = 90;
        settings.cameras[0].snapshotEvery = 1h;
    });
    ASSERT_EVENTUALLY(events.count("config.reloaded") == 1);
    type("name", "Veranda");
    click("save");
    click("apply");
    ASSERT_EVENTUALLY(loadConfig(configPath).limits[Limit::Grab] == 7s);
    const Settings saved = loadConfig(configPath);
    EXPECT_EQ(saved.storage.keepDays, 90);
    EXPECT_EQ(saved.cameras.at(0).name, "Veranda");
    EXPECT_EQ(saved.cameras.at(0).snapshotEvery, 1h);
}

TEST_F(Editing, ABrokenFileIsShownAndLeftAloneAndAChangeIsSavedOnceItIsMended) {
    openWithPorch();
    const QByteArray sound = readWhole(configPath);
    writeAtomically(configPath, "\nkeep_days = ");
    ASSERT_EVENTUALLY(find("alarm")->isVisible());
    EXPECT_CONTAINS(textOf("alarm"), "config.toml:2: ");
    trigger("pauseCamera");
    ASSERT_EVENTUALLY(!station->status().saveProblem.isEmpty());
    EXPECT_EQ(readWhole(configPath), "\nkeep_days = ");

    writeAtomically(configPath, sound);
    ASSERT_EVENTUALLY(loadConfig(configPath).cameras.at(0).paused && !find("alarm")->isVisible());
}

TEST_F(Editing, ARenamedCameraKeepsItsHistoryAndANewOneMayTakeItsOldName) {
    openWithPorch();
    station->events.publish(motionAt({"Porch", "Porch"}));
    trigger("edit");
    type("name", "Veranda");
    click("save");
    ASSERT_EVENTUALLY(readWhole(configPath).contains("id = \"Porch\""));
    ASSERT_EVENTUALLY(camerasInReview() == QStringList("Veranda"));
    ASSERT_EVENTUALLY(station->waits(Limit::Grab, "Porch").count() > 0);

    trigger("add");
    type("url", web.url());
    type("name", "Porch");
    click("save");
    ASSERT_TRUE(flows(2) && flows(2, "Veranda"));
    EXPECT_NE(camera("Porch").settings().id(), "Porch");
}

TEST_F(Editing, ADemoCameraThatIsMadeRealTakesNothingOfTheDemo) {
    openDemo();
    QTest::mouseClick(find<Tile>("Demo porch"), Qt::LeftButton);
    trigger("edit");
    type("url", web.url());
    type("name", "Porch");
    click("save");
    EXPECT_EQ(station->settings().cameraIds(), QStringList("Porch"));
}

TEST_F(Editing, TheDemoLeavesReviewAndTheAdviceWhenItEnds) {
    openDemo();
    ASSERT_EVENTUALLY(!camerasInReview().isEmpty() && station->waits(Limit::Grab, {}).count() > 0);
    ASSERT_EQ(station->change([&](Settings& settings) {
        settings.cameras.push_back({.name = "Porch", .url = web.url(), .paused = true});
    }),
              "");
    ASSERT_EVENTUALLY(station->cameras().size() == 1);
    EXPECT_EQ(camerasInReview(), QStringList());
    EXPECT_EQ(station->waits(Limit::Grab, {}).count(), 0);
}

} // namespace
} // namespace watchpost::test
