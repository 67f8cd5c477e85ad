// Searching visits by time, camera and looks.
#include "camera/history/visit_reader.h"
#include "tests/support/stored_visits.h"

#include <QTemporaryDir>

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

using testing::ElementsAre;

QByteArray signatureOf(std::size_t mainBin, float shareOfNext = 0) {
    Appearance looks;
    for (std::size_t band = 0; band < Appearance::bands; ++band) {
        looks.histogram.at((band * Appearance::binsInBand) + mainBin) = 1 - shareOfNext;
        looks.histogram.at((band * Appearance::binsInBand) + mainBin + 1) = shareOfNext;
    }
    return looks.signature();
}

std::vector<qint64> tracksOf(const std::vector<Card>& cards) {
    std::vector<qint64> tracks;
    std::ranges::transform(cards, std::back_inserter(tracks), [](const Card& card) { return card.visit->track; });
    return tracks;
}

class Search : public testing::Test {
protected:
    static Visit visit(qint64 track, Colours colours, QByteArray signature = signatureOf(0)) {
        Visit one = personAt(track, {track * 60'000, (track * 60'000) + 5000});
        one.colours = colours;
        one.signature = std::move(signature);
        one.label = colours.body ? "car" : "person";
        return one;
    }
    [[nodiscard]] std::vector<Card> find(Colours colours, const QString& label = {}, const QStringList& cameras = {},
                                         TimeRange range = {}) const {
        return searchVisits(store.folder(), settings, range, label, colours, cameras);
    }

    QTemporaryDir folder;
    Store store{folder.path()};
    Settings settings{.cameras = {{.name = "Porch"}, {.name = "Yard"}}};
};

TEST_F(Search, FiltersByColourLabelCameraAndTimeAndNeverHidesAVisitWithNoColour) {
    using enum Colour;
    Visit inYard = visit(5, {Red, Black});
    inYard.camera = "Yard";
    save(store, {visit(1, {Red, Blue}), visit(2, {Black, Blue}), visit(3, {}), visit(4, {.body = Red}), inYard});
    EXPECT_THAT(tracksOf(find({})), ElementsAre(5, 4, 3, 2, 1));
    EXPECT_THAT(tracksOf(find({Red})), ElementsAre(5, 4, 3, 1));
    EXPECT_THAT(tracksOf(find({Red, Blue})), ElementsAre(3, 1));
    EXPECT_THAT(tracksOf(find({Red}, "car")), ElementsAre(4));
    EXPECT_THAT(tracksOf(find({}, {}, {"Yard"})), ElementsAre(5));
    EXPECT_THAT(tracksOf(find({}, {}, {}, {122'000, 240'000})), ElementsAre(3, 2));
    EXPECT_EQ(find({Red, Blue}).at(0).detail, "No colour in the picture");
    EXPECT_EQ(find({Red, Blue}).at(1).detail, "Red top, blue bottom");
}

TEST_F(Search, FollowsAVisitThatChangesOrIsForgotten) {
    save(store, {visit(1, {Colour::Red})});
    save(store, {visit(1, {Colour::Green})});
    EXPECT_THAT(tracksOf(find({Colour::Red})), ElementsAre());
    EXPECT_THAT(tracksOf(find({Colour::Green})), ElementsAre(1));
    store.index.query("DELETE FROM visits");
    EXPECT_THAT(store.index.query("SELECT 1 FROM visit_traits"), testing::IsEmpty());
}

TEST_F(Search, PagesHoldEachVisitOnceThoughManyBeginTogether) {
    std::vector<Visit> visits;
    visits.reserve(350);
    for (qint64 track = 1; track <= 350; ++track)
        visits.push_back(personAt(track, {1000 * (track / 7), 100'000}));
    save(store, visits);
    std::vector<qint64> all;
    for (std::vector<Card> page = find({}); !page.empty(); page = find({}, {}, {}, {0, page.back().range.from}))
        std::ranges::copy(tracksOf(page), std::back_inserter(all));
    EXPECT_EQ(all.size(), 350U);
    EXPECT_EQ(std::set(all.begin(), all.end()).size(), 350U);
}

TEST_F(Search, RanksByLooksAndLeavesOutWhoeverWasThereAtTheSameTime) {
    Visit twin = visit(1, {});
    twin.track = 9;
    twin.start += 1500;
    save(store, {visit(1, {}), twin, visit(2, {}, signatureOf(0, 0.6F)), visit(3, {}, signatureOf(0, 0.1F)),
                 visit(4, {.body = Colour::Red}), visit(500, {}), visit(6, {})});
    const Card example = find({}).back();
    EXPECT_THAT(tracksOf(findSimilar(store.folder(), settings, VisitExample::of(example), {}, {})),
                ElementsAre(6, 500, 3, 2));
    EXPECT_THAT(tracksOf(findSimilar(store.folder(), settings, VisitExample::of(example), {182'000, 200'000}, {})),
                ElementsAre(3));
    EXPECT_THAT(findSimilar(store.folder(), settings, {.label = "person"}, {}, {}), testing::IsEmpty());
}

TEST(BusySpells, AreGroupedForEachCamera) {
    std::vector<Card> cards;
    for (WallTime start = 300'000; start > 0; start -= 10'000) {
        const bool isLone = start == 250'000 || start == 10'000;
        if (start > 100'000 || isLone)
            cards.push_back({.camera = start == 250'000 ? "Yard" : "Porch", .range = {start, start + 2000}});
    }
    EXPECT_THAT(search::groupBusySpells(cards),
                ElementsAre(testing::SizeIs(19), testing::SizeIs(1), testing::SizeIs(1)));
}

} // namespace
} // namespace watchpost::test
