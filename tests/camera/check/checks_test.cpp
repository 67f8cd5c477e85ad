// What the checks make of settings and of rates.
#include "camera/check/archive_checks.h"
#include "camera/check/settings_checks.h"
#include "camera/settings/references.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

using Edit = std::function<void(Settings&)>;

Settings soundStation() {
    const PlaceSettings gate{.name = "Gate", .line = QPolygonF({QPointF(0.5, 0), QPointF(0.5, 1)})};
    return {.cameras = {{.name = "Yard", .url = "rtsp://yard/", .places = {gate}},
                        {.name = "Porch", .url = "rtsp://porch/"}},
            .alerts = {{.name = "Phone",
                        .url = "https://ntfy.example/home",
                        .format = AlertFormat::Ntfy,
                        .on = {"camera.lost", "object.start"}}},
            .model = "model.onnx"};
}

QString reasonsIn(Check::State state, const Edit& edit) {
    Settings settings = soundStation();
    edit(settings);
    QStringList reasons;
    for (const Check& check : checkSettings(settings)) {
        if (check.state == state)
            reasons << check.reason;
    }
    return reasons.join('\n');
}

Schedule hours(const char* line) { return Schedule(QStringList(line)); }

TEST(SettingsChecks, FailForEachAlertThatCannotFireAndSayWhy) {
    const std::vector<std::pair<Edit, QString>> cases{
        {[](Settings& s) { s.alerts[0].places = {"Old gate"}; }, "a place called “Old gate”"},
        {[](Settings& s) { s.alerts[0].places = {"Gate", "Door"}; }, "a place called “Door”"},
        {[](Settings& s) {
             s.alerts[0].places = {"Gate"};
             s.alerts[0].cameras = {{"Porch"}};
         },
         "a place called “Gate”"},
        {[](Settings& s) { s.alerts[0].cameras = {{"Yard", "Shed"}}; }, "no camera “Shed”"},
        {[](Settings& s) { s.alerts[0].cameras = QStringList(); }, "none of the cameras is chosen"},
        {[](Settings& s) { s.alerts[0].labels = {"person", "dog"}; }, "cannot tell of “dog”"},
        {[](Settings& s) { s.model.clear(); }, "no model"},
        {[](Settings& s) { s.alerts[0].on = {"area.loitering"}; }, "an area with a time for loitering"},
        {[](Settings& s) {
             s.alerts[0].on = {"camera.lost"};
             s.alerts[0].labels = {"person"};
         },
         "none of its events is of those"},
        {[](Settings& s) { s.alerts[0].on.clear(); }, "tell of nothing"},
        {[](Settings& s) {
             s.alerts[0].on = {"camera.lost"};
             s.alerts[0].cameras = QStringList();
         },
         "none of the cameras is chosen"},
        {[](Settings& s) {
             s.alerts[0].on = {"trigger.start"};
             s.cameras[0].record = s.cameras[1].record = Recording::Off;
         },
         "set not to record"},
        {[](Settings& s) {
             s.alerts[0].cameras = {{"Yard", "Porch"}};
             s.cameras[1].motion.sensitivity = 0;
         },
         "sensitivity of Porch"},
        {[](Settings& s) { s.alerts[0].url = "https://ntfy.example/"; }, "no topic"},
        {[](Settings& s) { s.cameras[0].motion.sensitivity = s.cameras[1].motion.sensitivity = 0; }, "sensitivity"},
        {[](Settings& s) {
             s.alerts[0].schedule = hours("22:00-06:00");
             s.cameras[0].schedule = s.cameras[1].schedule = hours("06:00-22:00");
         },
         "hours never meet"}};
    for (const auto& [edit, cause] : cases) {
        const QString reason = reasonsIn(Check::State::Failed, edit).section("The alert Phone", 1);
        EXPECT_CONTAINS(reason, cause);
    }
}

TEST(SettingsChecks, FailForNothingThatCanWork) {
    const std::vector<Edit> edits{[](Settings&) {},
                                  [](Settings& s) { s.alerts.clear(); },
                                  [](Settings& s) {
                                      s.alerts[0].places = {"Gate"};
                                      s.alerts[0].labels = {"person"};
                                  },
                                  [](Settings& s) { s.cameras[0].paused = s.cameras[1].paused = true; },
                                  [](Settings& s) {
                                      s.alerts[0].schedule = hours("22:00-06:00");
                                      s.cameras[0].schedule = hours("06:00-22:00");
                                  },
                                  [](Settings& s) {
                                      s.model.clear();
                                      s.cameras[0].places.clear();
                                      s.alerts[0].on << "motion.start";
                                  },
                                  [](Settings& s) {
                                      s.model.clear();
                                      s.cameras[0].places.clear();
                                      s.cameras[1].triggers = {"camera"};
                                  },
                                  [](Settings& s) {
                                      s.storage.keepQuietDays = 7;
                                      s.cameras[1].record = Recording::Always;
                                  }};
    for (const Edit& edit : edits)
        EXPECT_EQ(reasonsIn(Check::State::Failed, edit), "");
}

TEST(SettingsChecks, FailForATermThatNoModeKeeps) {
    EXPECT_EQ(reasonsIn(Check::State::Failed, [](Settings& s) { s.storage.keepQuietDays = 7; }),
              "Everything is to be kept for 7 days, but no camera records always");
    EXPECT_EQ(reasonsIn(Check::State::Failed, [](Settings& s) { s.cameras[1].keepQuietDays = 1; }),
              "Porch is to keep everything for a day, but does not record always");
    EXPECT_CONTAINS(reasonsIn(Check::State::Advice, [](Settings& s) { s.cameras[1].name = "yard"; }),
                    "differ only in case");
}

TEST(RoomCheck, FailsOnlyForATermThatWasAskedForAndARateThatIsKnown) {
    Settings settings{.storage = {.freeGigabytes = 0}, .cameras = {{.name = "Yard", .url = "rtsp://yard/"}}};
    StorageRates rates{{{"Yard", 10'000'000'000, 10'000'000'000, 0, 24h}}, 100'000'000'000};
    EXPECT_EQ(checkRoom(settings, rates, false).state, Check::State::Advice);
    settings.storage.keepDays = 30;
    EXPECT_EQ(checkRoom(settings, rates, false).state, Check::State::Failed);
    EXPECT_CONTAINS(checkRoom(settings, rates, false).reason, "need about 300.0 GB, and there is room for 100.0 GB");
    settings.storage.keepDays = 9;
    EXPECT_EQ(checkRoom(settings, rates, true).state, Check::State::Ok);

    settings.storage.keepDays = 30;
    rates.cameras[0].measuredFor = 10min; // One visitor in the first minutes says nothing of the days to come.
    EXPECT_EQ(checkRoom(settings, rates, false).state, Check::State::Ok);
    settings.cameras[0].record = Recording::Always;
    EXPECT_EQ(checkRoom(settings, rates, false).state, Check::State::Failed);
}

TEST(References, FollowARenamedPlaceAndKeepAnotherCamerasPlaceOfTheOldName) {
    Settings settings = soundStation();
    settings.alerts[0].places = {"Gate"};
    settings.cameras[0].places[0].name = "Front gate";
    Settings shared = settings;
    followRenamedPlaces(settings, "Yard", {{"Gate", "Front gate"}});
    EXPECT_EQ(settings.alerts[0].places, QStringList("Front gate"));

    shared.cameras[1].places = soundStation().cameras[0].places;
    followRenamedPlaces(shared, "Yard", {{"Gate", "Front gate"}});
    EXPECT_EQ(shared.alerts[0].places, (QStringList{"Gate", "Front gate"}));
    shared.alerts[0].cameras = {{"Yard", "Porch"}};
    removeCamera(shared, "Porch");
    EXPECT_EQ(shared.alerts[0].places, QStringList("Front gate"));
    EXPECT_EQ(shared.alerts[0].cameras, QStringList("Yard"));
}

} // namespace
} // namespace watchpost::test
