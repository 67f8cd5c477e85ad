// What has happened while the owner was away, and the places that tell where.
#include "tests/support/activities.h"
#include "tests/support/broker.h"
#include "tests/support/models.h"
#include "tests/support/run_on_loop.h"
#include "tests/ui/window_fixture.h"
#include "ui/review/card_grid.h"
#include "ui/review/player.h"
#include "ui/review/seen_cards.h"
#include <numeric>

namespace watchpost::test {
namespace {

using WhileAway = WindowTest;

TEST(Cards, PeopleComeFirstAndPlainMotionIsFolded) {
    Catalogue catalogue;
    Catalogue::Timeline& porch = catalogue.cameras["Porch"];
    for (WallTime start = 0; start < 600'000; start += 10'000)
        porch.motions.push_back({.start = start, .end = start + 3000, .nearMiss = "cat at 0.50"});
    porch.motions.push_back({700'000, 720'000, {}, {"person"}});
    porch.outages.push_back({800'000, 860'000, "connection refused"});
    const Visit car{.camera = "Porch", .track = 1, .label = "car", .start = 1000, .end = 6000};
    Visit person{.camera = "Porch", .track = 2, .label = "person", .start = 701'000, .end = 719'000};
    person.passages = {{100, "Gate", Visit::Passage::Kind::CrossedLeft}};

    const std::vector<Card> cards = cardsOf(catalogue, {car, person});
    ASSERT_EQ(cards.size(), 4U);
    EXPECT_EQ(cards[0].title + ": " + cards[0].detail, "Person, 18 s: Crossed Gate to the left");
    EXPECT_EQ(cards[1].title, "Car, 5.0 s");
    EXPECT_EQ(cards[2].detail, "Connection refused");
    EXPECT_EQ(cards[3].range, (TimeRange{0, 593'000}));
    EXPECT_EQ(cards[3].detail, "No object: cat at 0.50");
    EXPECT_TRUE((CardFilter{.place = "Gate"}.admits(cards[0])));
    EXPECT_FALSE((CardFilter{.place = "Gate", .passage = Visit::Passage::Kind::CrossedRight}.admits(cards[0])));
    EXPECT_FALSE((CardFilter{.label = "person"}.admits(cards[1])));
}

TEST_F(WhileAway, ALineIsDrawnAndItsCrosserHasACardThatPlaysAndIsThenSeen) {
    Driveway driveway;
    Broker broker;
    open({.station = "Home",
          .limits = {{{Limit::Detect, 30s}, {Limit::Identify, 40s}}},
          .cameras = {{.name = "Porch", .url = driveway.server.url(), .record = Recording::Always}},
          .uplinks = {{.name = "Broker", .url = broker.url()}},
          .model = tinyModel(folder)});
    ASSERT_TRUE(flows(10));
    QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
    trigger("edit");
    find<QTabWidget>("tabs")->setCurrentIndex(3);
    QCoreApplication::processEvents();
    QWidget* canvas = find("places");
    QTest::mousePress(canvas, Qt::LeftButton, {}, {canvas->width() * 9 / 20, 1});
    QTest::mouseRelease(canvas, Qt::LeftButton, {}, {canvas->width() * 9 / 20, canvas->height() - 1});
    type("placeName", "Gate");
    click("save");
    ASSERT_EVENTUALLY(camera().settings().places.size() == 1);

    driveway.visitor = Driveway::person;
    ASSERT_EVENTUALLY(events.count("line.crossed", {{"place", "Gate"}, {"label", "person"}}) > 0);
    ASSERT_EVENTUALLY(broker.count("Home/Porch/counts/person ") > broker.count("Home/Porch/counts/person 0"));
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("object.end") > 0);
    change([](Settings& settings) { settings.cameras[0].paused = true; });
    ASSERT_EVENTUALLY(events.count("clip.saved") > 0);

    trigger("review");
    auto* grid = find<CardGrid>("cards");
    ASSERT_EVENTUALLY(!grid->cards().empty() && grid->cards()[0].visit && grid->hasPicture(grid->cards()[0]));
    ASSERT_EVENTUALLY(find<QComboBox>("visitsAt")->count() == 2);
    find<QComboBox>("visitsAt")->setCurrentText("Gate");
    EXPECT_CONTAINS(grid->cards().at(0).detail, "Crossed Gate");
    EXPECT_CONTAINS(find("crossings")->accessibleDescription(), "Gate, by the hour");

    const TimeRange visit = grid->cards().at(0).range;
    click("playUnseen");
    ASSERT_EVENTUALLY(!find<Player>("player")->paths().at(std::midpoint(visit.from, visit.to)).empty());
    find<QTabWidget>("reviewPages")->setCurrentIndex(0);
    EXPECT_TRUE(grid->model()->index(0, 0).data(Qt::AccessibleTextRole).toString().endsWith("\nSeen"));
    ASSERT_EVENTUALLY(std::ranges::any_of(runOnLoop(station->readCards({}, {})),
                                          [](const Card& card) { return card.visit && card.isSeen; }));
}

TEST(Cards, OfVisitorsInOneLongEventSayWhatWasToldOfEach) {
    const auto visitor = [](qint64 track, WallTime start, std::optional<qint64> entersAfter) {
        Visit visit{.camera = "Porch", .track = track, .label = "person", .start = start, .end = start + 20'000};
        if (entersAfter)
            visit.passages.push_back({.afterMs = *entersAfter, .place = "Gate", .kind = Visit::Passage::Kind::Entered});
        return visit;
    };
    Catalogue catalogue;
    catalogue.cameras["Porch"] = {
        .motions = {{.start = 0, .end = 900'000, .labels = {"person"}, .alerts = {"Phone: told"}}},
        .decisions = {{15'000, "Phone", "told"}, {305'000, "Phone", "not told (home)"}}};
    const std::vector<Card> cards =
        cardsOf(catalogue, {visitor(1, 10'000, 5000), visitor(2, 14'000, {}), visitor(3, 300'000, 5000)});
    ASSERT_EQ(cards.size(), 3U);
    EXPECT_EQ(cards[0].alerts.join(';'), "Phone: told");
    EXPECT_EQ(cards[1].alerts.join(';'), "No alert of its own");
    EXPECT_EQ(cards[2].alerts.join(';'), "Phone: not told (home)");
}

TEST_F(WhileAway, AnUnseenVisitStaysNewAndASeenOneDoesNot) {
    open({});
    Preferences preferences(station->budgets[Limit::Preferences]);
    const WallTime past = wallTimeNow() - 60'000;
    std::vector<Card> cards{{Card::Kind::Person, "Porch", {past, past + 1000}},
                            {Card::Kind::Person, "Porch", {past + 5000, past + 6000}},
                            {Card::Kind::Motion, "Porch", {past + 9000, past + 10'000}}};
    SeenCards first(preferences);
    first.setSeen({cards[1]}, true);
    first.noteLook(cards, wallTimeNow());
    EXPECT_TRUE(first.isNew(cards[1]));

    SeenCards second(preferences);
    cards[1].isSeen = true;
    second.takeMarksOf(cards);
    EXPECT_TRUE(second.isNew(cards[0]));
    EXPECT_FALSE(second.isNew(cards[1]));
    EXPECT_FALSE(second.isNew(cards[2]));
    endTasks();
}

TEST_F(WhileAway, EachVisitorUnderABranchThatNeverRestsHasAnEvent) {
    open({.cameras = {{.name = "Porch", .url = "rtsp://127.0.0.1/", .paused = true}}});
    const CameraRef porch{"Porch", "Porch"};
    Activities::Ongoing branch = station->events.activities.begin({.camera = porch, .from = now() - 1min});
    for (int visitor = 0; visitor < 3; ++visitor) {
        const Activities::Ongoing inView = station->events.activities.begin(objectAt(porch, "person"));
        keepRunningFor(10ms);
    }
    branch.end();
    const auto people = [this] {
        return std::ranges::count_if(runOnLoop(station->readCatalogue({}, 0))->events,
                                     [](const auto& event) { return event.segment.labels.contains("person"); });
    };
    ASSERT_EVENTUALLY(people() == 3);
}

} // namespace
} // namespace watchpost::test
