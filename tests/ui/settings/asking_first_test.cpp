// The questions that come before footage is deleted, or recording stops.
#include "camera/base/files.h"
#include "camera/storage/protection.h"
#include "tests/support/shifted_clocks.h"
#include "tests/ui/window_fixture.h"

#include <QMessageBox>
#include <QSpinBox>

namespace watchpost::test {
namespace {

class AskingFirst : public WindowTest {
protected:
    /// With an hour of footage from each of the last four days.
    void openWithArchive() {
        open({.cameras = {{.name = "Porch", .url = web.url(), .record = Recording::Off}}});
        ASSERT_EVENTUALLY(QFile::exists(folder.filePath("data/retention.json")));
        Store& store = *station->archive().store();
        for (int days = 0; days < 4; ++days) {
            StoredFile clip = store.claim({"Porch"}, FileKind::Clip, wallTimeNow() - toMilliseconds(1h), "mp4");
            clip.end = wallTimeNow();
            writeAtomically(store.pathOf(clip), "footage");
            clips << store.pathOf(store.add(clip));
            clocks.pass(day);
        }
    }
    [[nodiscard]] qint64 left() const {
        return std::ranges::count_if(clips, [](const QString& path) { return QFile::exists(path); });
    }
    [[nodiscard]] QString question() const {
        const auto open = [this] {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            return window->findChild<QMessageBox*>("question");
        };
        return eventually(open) ? open()->text() : "nothing was asked";
    }

    TcpServer web{healthyMjpeg};
    ShiftedClocks clocks;
    QStringList clips;
};

TEST_F(AskingFirst, AShorterTermInSettingsSaysWhatItDeletesAndWaitsForAYes) {
    openWithArchive();
    trigger("settings");
    find<QDoubleSpinBox>("stationKeepDays")->setValue(2.5);
    click("apply");
    EXPECT_CONTAINS(question(), "deletes 2.0 hours of footage (2 files");
    find<QMessageBox>("question")->reject();
    EXPECT_EQ(station->settings().storage.keepDays, std::nullopt);
    click("apply");
    EXPECT_CONTAINS(question(), "2.0 hours");
    EXPECT_EQ(left(), 4);
    click("confirm");
    ASSERT_EVENTUALLY(left() == 2);
    EXPECT_EQ(station->status().retentionNote, "");
}

TEST_F(AskingFirst, SoDoesACamerasOwnTerm) {
    openWithArchive();
    QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
    trigger("edit");
    find<QDoubleSpinBox>("keepDays")->setValue(1.5);
    click("save");
    EXPECT_CONTAINS(question(), "3.0 hours");
    click("confirm");
    ASSERT_EVENTUALLY(left() == 1);
}

TEST_F(AskingFirst, AHeldDeletionHasABannerThatKeepsOrDeletes) {
    openWithArchive();
    change([](Settings& settings) { settings.storage.keepDays = 3.5; });
    ASSERT_EVENTUALLY(find("keepThese")->isVisible());
    EXPECT_CONTAINS(textOf("storageQuestion"), "1.0 hours of footage");
    click("keepThese");
    ASSERT_EVENTUALLY(!find("storageBanner")->isVisible());
    EXPECT_EQ(protection::read(station->status().dataFolder).size(), 1U);

    change([](Settings& settings) { settings.storage.keepDays = 1.5; });
    ASSERT_EVENTUALLY(find("deleteNow")->isVisible() && find("deleteNow")->isEnabled());
    click("deleteNow");
    EXPECT_CONTAINS(question(), "2.0 hours of footage");
    click("confirm");
    ASSERT_EVENTUALLY(left() == 2);
    EXPECT_TRUE(QFile::exists(clips.first()));
}

TEST_F(AskingFirst, QuitAsksWhileCamerasRecordUntilItIsToldNotTo) {
    open({.cameras = {{.name = "Porch", .url = web.url()}}});
    trigger("quit");
    EXPECT_CONTAINS(question(), "stops the recording");
    find<QMessageBox>("question")->reject();
    EXPECT_EQ(quits, 0);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    trigger("quit");
    find<QAbstractButton>("doNotAskAgain")->setChecked(true);
    click("confirm");
    EXPECT_EQ(quits, 1);
    trigger("quit");
    EXPECT_EQ(quits, 2);
}

TEST_F(AskingFirst, TheStoragePageNamesTheCamerasThatItsTermsDoNotCover) {
    CameraSettings gate = cameraAt(web.url(), "Gate");
    gate.keepDays = 90;
    open({.cameras = {cameraAt(web.url()), gate}});
    trigger("settings");
    EXPECT_CONTAINS(find<QLabel>("ownTerms")->text(), ": Gate.");
}

} // namespace
} // namespace watchpost::test
