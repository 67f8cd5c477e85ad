// From a search in Review to a file of one person, and a mask drawn in the camera's dialog.
#include "tests/support/filmed.h"
#include "tests/support/marked_patch.h"
#include "tests/support/models.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/stored_visits.h"
#include "tests/ui/window_fixture.h"
#include "ui/review/card_grid.h"
#include "ui/review/player.h"
#include "ui/settings/zone_canvas.h"

#include <QPlainTextEdit>
#include <QSlider>

namespace watchpost::test {
namespace {

class SearchWindow : public WindowTest {
protected:
    CardGrid* openSearch() {
        trigger("review");
        find<QTabWidget>("reviewPages")->setCurrentIndex(2);
        return find<CardGrid>("foundCards");
    }
    static void clickCard(CardGrid* grid, int row) {
        QTest::mouseClick(grid->viewport(), Qt::LeftButton, {},
                          grid->visualRect(grid->model()->index(row, 0)).center());
    }
    static void drag(ZoneCanvas* canvas, const QRectF& part) {
        const QRect pixels = canvas->toPixels().mapRect(part).toRect();
        QTest::mousePress(canvas, Qt::LeftButton, {}, pixels.topLeft());
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, pixels.bottomRight());
    }
    static bool showsPatch(QWidget* widget) { return countPatchIn(toJpeg(widget->grab().toImage())).withPatch > 0; }
};

TEST_F(SearchWindow, TheOneInRedIsFoundPlayedProtectedAndExportedAlone) {
    open({.cameras = {{.name = "Porch", .url = "rtsp://127.0.0.1/", .paused = true}}});
    const TimePoint begun = now() - 1h;
    const WallTime start = wallTimeOf(begun);
    const std::shared_ptr<Store> store = station->archive().store();
    record(store, "Porch",
           Film{.filters = ",drawbox=x=iw*0.6:y=ih*0.3:w=iw*0.2:h=ih*0.3:color=magenta:t=fill"}.packets(folder), begun);
    std::vector<Visit> visits{personAt(1, {start + 1000, start + 3000}), personAt(2, {start + 4000, start + 5000}),
                              personAt(3, {start + 7000, start + 9000})};
    for (Visit& visit : visits) {
        Appearance looks;
        looks.histogram.fill(1);
        looks.histogram.at(visit.track % 2) = 50;
        visit.signature = looks.signature();
        visit.colours.upper = visit.track == 1 ? Colour::Red : Colour::Brown;
    }
    save(*store, visits);

    CardGrid* grid = openSearch();
    ASSERT_EVENTUALLY(grid->cards().size() == 3);
    find<QComboBox>("searchUpper")->setCurrentText("Top or vehicle: red");
    ASSERT_EVENTUALLY(grid->cards().size() == 1);
    clickCard(grid, 0);
    click("moreLikeThis");
    ASSERT_EVENTUALLY(grid->cards().size() == 3);
    EXPECT_EQ(grid->cards().at(1).visit->track, 3);
    clickCard(grid, 1);

    click("playTicked");
    EXPECT_EQ(find<Player>("player")->paths().marked.value_or(Visit()).track, 1);
    ASSERT_EVENTUALLY(find<Player>("player")->paths().marked.value_or(Visit()).track == 3);
    ASSERT_EVENTUALLY(grid->isVisible());
    click("protectTicked");
    ASSERT_EVENTUALLY(!runOnLoop(station->readCatalogue({}, 0))->protectedRanges.empty());

    click("export");
    click("visitorAlone");
    find<QDialog>("visitorExportDialog")->reject();

    click("exportTicked");
    auto* preview = find<ZoneCanvas>("previewCanvas");
    ASSERT_EVENTUALLY(preview->hasPicture());
    EXPECT_FALSE(showsPatch(preview));
    drag(preview, {0.5, 0.2, 0.4, 0.5});
    EXPECT_TRUE(showsPatch(preview));
    click("undoArea");
    EXPECT_FALSE(showsPatch(preview));
    EXPECT_FALSE(find<QPushButton>("undoArea")->isEnabled());
    const auto* slider = find<QSlider>("previewTime");
    click("playPreview");
    ASSERT_EVENTUALLY(slider->value() > 2500);
    click("playPreview");
    EXPECT_EQ(find<QPushButton>("playPreview")->text(), "Play");
    find<QLineEdit>("exportFolder")->setText(folder.path());
    click("go");
    ASSERT_EVENTUALLY(find<QPlainTextEdit>("rangeReport")->toPlainText().startsWith("✓ "));
    const PatchCount count =
        countPatchIn(readWhole(find<QPlainTextEdit>("rangeReport")->toPlainText().section('\n', 0, 0).mid(2)));
    EXPECT_NEAR(count.frames, 100, 2);
    EXPECT_EQ(count.withPatch, 0);
}

TEST_F(SearchWindow, ALiveVisitorHasTheirColourInTheEventAndOnTheCard) {
    Driveway driveway;
    open({.limits = {{{Limit::Detect, 30s}, {Limit::Identify, 40s}}},
          .cameras = {{.name = "Porch", .url = driveway.server.url()}},
          .model = tinyModel(folder)});
    ASSERT_TRUE(flows(10));
    driveway.visitor = Driveway::person;
    ASSERT_EVENTUALLY(events.count("track.start") > 0);
    ASSERT_TRUE(flows(20));
    driveway.visitor = 0;
    ASSERT_EVENTUALLY(events.count("track.end", {{"colours", QJsonObject{{"upper", "red"}, {"lower", "red"}}}}) > 0);
    CardGrid* grid = openSearch();
    ASSERT_EVENTUALLY(std::ranges::count(grid->cards(), "Red top, red bottom", &Card::detail) > 0);
}

TEST_F(SearchWindow, AMaskIsDrawnInTheDialogAndTurnsWithTheCamera) {
    const TcpServer magenta([](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [](int /*frame*/) { return part(jpeg(Qt::magenta)); });
    });
    open({.cameras = {cameraAt(magenta.url())}});
    ASSERT_TRUE(flows(5));
    QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
    trigger("edit");
    find<QTabWidget>("tabs")->setCurrentIndex(4);
    auto* canvas = find<ZoneCanvas>("privacy");
    ASSERT_EVENTUALLY(canvas->hasPicture());
    EXPECT_FALSE(find("steeringWarning")->isVisible());
    drag(canvas, {0.1, 0.1, 0.3, 0.2});
    find<QComboBox>("rotation")->setCurrentIndex(1);
    click("save");
    ASSERT_EVENTUALLY(camera().settings().privacy.size() == 1);
    const QRectF mask = camera().settings().privacy.front().boundingRect();
    EXPECT_NEAR(mask.left(), 0.7, 0.02);
    EXPECT_NEAR(mask.bottom(), 0.4, 0.02);
}

} // namespace
} // namespace watchpost::test
