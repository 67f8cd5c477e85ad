// Mode, quiet and the limits of an alert, as a person sets and sees them.
#include "tests/support/inbox.h"
#include "tests/support/run_on_loop.h"
#include "tests/ui/window_fixture.h"
#include "ui/review/card_grid.h"
#include "ui/settings/check_list.h"

#include <QComboBox>
#include <QMenu>

namespace watchpost::test {
namespace {

class Modes : public WindowTest {
protected:
    TcpServer still{
        [](Connection& client) { streamMjpeg(client, [](int number) { return part(scene(number % 2)); }); }};
    Inbox inbox;
};

TEST_F(Modes, QuietShowsInTheToolbarThePanelTheLogAndReview) {
    open({.cameras = {{.name = "Porch", .url = still.url()}},
          .alerts = {{.name = "Phone", .url = inbox.url(), .on = {"trigger.start"}}}});
    ASSERT_TRUE(flows());
    trigger("modeHome");
    ASSERT_EVENTUALLY(events.count("mode.changed") == 1);
    trigger("quiet60");
    ASSERT_EVENTUALLY(find<QMenu>("modes")->title().startsWith("Home, quiet until"));
    ASSERT_EVENTUALLY(boxOf("Quiet for all cameras", "quiet").has_value());
    EXPECT_EQ(loggedBy("mode").at(0).sentence(), "The mode was set to home by the window.");

    runOnLoop(station->raiseEvent("Porch", "gardener", 1));
    ASSERT_EVENTUALLY(events.count("trigger.end") == 1);
    trigger("review");
    const std::vector<Card>& cards = find<CardGrid>("cards")->cards();
    ASSERT_EVENTUALLY(!cards.empty());
    EXPECT_CONTAINS(cards[0].title, "Gardener");
    EXPECT_CONTAINS(cards[0].alerts.join(';'), "Phone: not told (quiet until");

    trigger("endQuiet");
    ASSERT_EVENTUALLY(find<QMenu>("modes")->title() == "Home" && !boxOf("Quiet", "quiet"));
}

TEST_F(Modes, AnAlertIsLimitedToPeopleAtTheGateAtNightWhenAway) {
    open({.cameras = {{.name = "Porch",
                       .url = still.url(),
                       .schedule = Schedule(QStringList()),
                       .places = {{.name = "Gate", .line = QPolygonF{QPointF(0.5, 0), QPointF(0.5, 1)}}}}}});
    ASSERT_EVENTUALLY(tileSays("Porch").contains("outside its schedule"));
    trigger("settings");
    find<QAbstractButton>("addAlert")->click();
    QWidget* dialog = find("alertDialog");
    find<QLineEdit>("url", dialog)->setText(inbox.url());
    find<QComboBox>("attach")->setCurrentIndex(1);
    find<QComboBox>("alertMode")->setCurrentText("Only when I am away");
    find<CheckList>("alertLabels")->findItems("Person", Qt::MatchExactly).at(0)->setCheckState(Qt::Checked);
    find<CheckList>("alertPlaces")->item(0)->setCheckState(Qt::Checked);
    find<QAbstractButton>("atNight")->click();
    find<QAbstractButton>("save", dialog)->click();

    ASSERT_EVENTUALLY(readWhole(configPath).contains("[[alert]]"));
    const AlertSettings alert = loadConfig(configPath).alerts.at(0);
    EXPECT_EQ(alert.modes + alert.labels + alert.places, (QStringList{"away", "person", "Gate"}));
    EXPECT_EQ(alert.schedule, Schedule(QStringList("Mon-Sun 22:00-06:00")));
    EXPECT_TRUE(alert.on.contains("object.start") && alert.takesClips());
}

} // namespace
} // namespace watchpost::test
