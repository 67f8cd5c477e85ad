// The windows say whether all is working, lead to what mends it, and draw the last shutdown.
#include "tests/support/tcp_server.h"
#include "tests/ui/window_fixture.h"
#include "ui/log/shutdown_diagram.h"
#include "ui/settings/place_canvas.h"

#include <QDialog>
#include <QDoubleSpinBox>

namespace watchpost::test {
namespace {

class Working : public WindowTest {
protected:
    void editPorch() {
        find<Tile>("Porch")->setFocus();
        QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
        trigger("edit");
    }

    TcpServer source{healthyMjpeg};
};

TEST_F(Working, AFailedCheckIsABannerAndALineInHealthWhoseButtonMendsIt) {
    open({.storage = {.keepDays = 0, .keepQuietDays = 7}, .cameras = {{.name = "Porch", .url = source.url()}}});
    ASSERT_EVENTUALLY(find("checkBanner")->isVisible());
    EXPECT_CONTAINS(textOf("failedCheck"), "no camera records always");
    trigger("health");
    ASSERT_EVENTUALLY(textOf("checksHeadline").contains("One thing that you set up is not working"));
    click("mend terms");
    find<QComboBox>("record")->setCurrentIndex(0);
    click("save");
    ASSERT_EVENTUALLY(textOf("checksHeadline").contains("Everything that you set up is working"));
    EXPECT_FALSE(station->settings().cameras[0].keepQuietDays) << "the owner's 7 days stand";
    ASSERT_EVENTUALLY(!find("checkBanner")->isVisible());
}

TEST_F(Working, ARenamedPlaceStaysInItsAlert) {
    const PlaceSettings gate{.name = "Gate", .line = QPolygonF({QPointF(0, 0), QPointF(0.5, 1)})};
    open({.cameras = {{.name = "Porch", .url = source.url(), .places = {gate}}},
          .alerts = {{.name = "Phone", .url = source.url(), .on = {"line.crossed"}, .after = 1h, .places = {"Gate"}}}});
    editPorch();
    find<QTabWidget>("tabs")->setCurrentIndex(3);
    auto* canvas = find<PlaceCanvas>("places");
    ASSERT_EVENTUALLY(canvas->hasPicture());
    for (int x = 0; x < canvas->width() && !canvas->selected(); x += 5)
        QTest::mouseClick(canvas, Qt::LeftButton, {}, {x, 40});
    type("placeName", "Front gate");
    type("leftSide", "in");
    type("rightSide", "out");
    click("swapSides");
    click("save");
    EXPECT_EQ(station->settings().alerts[0].places, QStringList("Front gate"));
    EXPECT_EQ(station->settings().cameras[0].places[0].sides, (QStringList{"out", "in"}));
}

TEST_F(Working, CamerasAreAddedOneAfterAnotherAndTheDemosTimeoutsAreAskedAbout) {
    openDemo({{{Limit::Grab, 700ms}}});
    trigger("add");
    type("url", source.url("/one"));
    type("name", "Porch");
    find<QComboBox>("record")->setCurrentIndex(0);
    find<QDoubleSpinBox>("quietDays")->setValue(7);
    find<QTabWidget>("tabs")->setCurrentIndex(3);
    ASSERT_EVENTUALLY(find<PlaceCanvas>("places")->hasPicture());
    click("addAnother");
    ASSERT_EVENTUALLY(window->findChild<QWidget*>("usualTimeouts") != nullptr);
    click("usualTimeouts");
    EXPECT_TRUE(station->settings().limits.set.empty());

    type("url", source.url("/two"));
    type("name", "porch");
    click("save");
    EXPECT_CONTAINS(textOf("problem"), "another camera is called Porch");
    type("name", "Yard");
    click("save");
    ASSERT_EQ(station->settings().cameras.size(), 2U);
    EXPECT_EQ(station->settings().cameras[1].record, Recording::Always);
    EXPECT_EQ(station->settings().cameras[1].keepQuietDays, 7);
}

TEST_F(Working, OnePageOfRecordingServesAllCameras) {
    open({.cameras = {{.name = "Porch", .url = source.url()}, {.name = "Yard", .url = source.url()}}});
    editPorch();
    find<QComboBox>("record")->setCurrentText("Always");
    find<QAbstractButton>("forAllCameras")->setChecked(true);
    click("save");
    EXPECT_EQ(station->settings().cameras[1].record, Recording::Always);
}

TEST_F(Working, ABareNumberHasTheUnitOnShowAndAMistakeIsNotPutBackInSilence) {
    open({.cameras = {{.name = "Porch", .url = source.url()}}});
    trigger("settings");
    type("grab_ms", "8");
    type("upload_ms", "soon");
    type("connect_ms", "6");
    EXPECT_EQ(find<QLineEdit>("upload_ms")->text(), "soon");
    click("apply");
    EXPECT_CONTAINS(textOf("settingsProblem"), "Nothing was changed");
    type("upload_ms", "1 min");
    type("stationName", "Cabin");
    click("apply");
    EXPECT_EQ(station->settings().limits[Limit::Grab], 8s);
    EXPECT_EQ(station->settings().limits[Limit::Connect], 6s);
    EXPECT_EQ(station->settings().station, "Cabin");
}

TEST_F(Working, AnEmptyLogSaysSoAndTheLastShutdownIsDrawnWithItsCamerasFirst) {
    open({.cameras = {{.name = "Porch", .url = source.url()}}});
    ASSERT_TRUE(flows());
    trigger("log");
    ASSERT_EVENTUALLY(find("emptyLog")->isVisible());
    reopen();
    trigger("log");
    ASSERT_EVENTUALLY(find<QTableView>("entries")->model()->rowCount() > 0);
    click("lastShutdown");
    auto* diagram = find<ShutdownDiagram>("shutdownDiagram");
    ASSERT_TRUE(diagram->isVisible());
    EXPECT_CONTAINS(diagram->accessibleDescription(), "of 3 s. The deadline held. The slowest was");
    EXPECT_EQ(diagram->barNames().first(), "camera \"Porch\"");
    const qsizetype folded = diagram->barNames().size();
    EXPECT_LE(folded, 3);
    QTest::keyClick(diagram, Qt::Key_Space);
    EXPECT_GT(diagram->barNames().size(), folded + 5);
}

} // namespace
} // namespace watchpost::test
