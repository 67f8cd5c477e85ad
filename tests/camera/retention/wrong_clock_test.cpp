// Retention under a wall clock that is wrong, or is put right.
#include "camera/base/files.h"
#include "camera/storage/outbox.h"
#include "camera/storage/reconcile.h"
#include "camera/storage/uplink_rows.h"
#include "tests/support/swept_store.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class WrongClock : public SweptStore {
protected:
    WrongClock() {
        settings.cameras = {{.name = "Porch"}};
        restart();
    }

    QString save() {
        return store->pathOf(store->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow(), QByteArray(1000, 'x')));
    }
};

TEST_F(WrongClock, AfterAStepAheadFilesKeepTheirTrueAgeEvenAcrossARestart) {
    const QString file = save();
    clocks.step(year);
    EXPECT_FALSE(round().notice) << "nothing is at stake";
    run(day + 1min);
    restart();
    run(28 * day);
    EXPECT_TRUE(QFile::exists(file));
    run(day);
    EXPECT_FALSE(QFile::exists(file));
}

TEST_F(WrongClock, ABootAYearBehindThatIsPutRightCostsNothing) {
    const QString earlier = save();
    run(2min);
    clocks.step(10 * day - year);
    restart();
    const QString misdated = save();
    clocks.step(year);
    round();
    run(day + 1min);
    run(18 * day);
    EXPECT_TRUE(QFile::exists(earlier) && QFile::exists(misdated));
    EXPECT_EQ(run(2 * day).held.files, 1);
    run(day);
    EXPECT_FALSE(QFile::exists(earlier)) << "the ten days that it was off count";
    EXPECT_TRUE(QFile::exists(misdated));
}

TEST_F(WrongClock, ALongAbsenceIsBelievedAfterADayOfRunningHoweverItIsSplit) {
    const QString earlier = save();
    clocks.step(year);
    restart();
    const QString later = save();
    run(20h);
    clocks.step(12h);
    restart();
    EXPECT_NEAR(toSeconds(round().noticeLeft), toSeconds(4h), 60);
    EXPECT_TRUE(QFile::exists(earlier));
    run(5h);
    EXPECT_FALSE(QFile::exists(earlier));
    EXPECT_TRUE(QFile::exists(later));
}

TEST_F(WrongClock, AStartAYearAheadThatIsPutRightCostsNothing) {
    const QString earlier = save();
    clocks.step(year);
    restart();
    clocks.step(-year);
    round();
    run(2 * day);
    EXPECT_TRUE(QFile::exists(earlier));
}

TEST_F(WrongClock, TimeThatIsKnownToHavePassedStillDeletesWhileAnAbsenceIsInDoubt) {
    settings.storage.keepDays = 0.5;
    round();
    const QString earlier = save();
    clocks.step(year);
    restart();
    const QString later = save();
    EXPECT_TRUE(run(11h).notice);
    EXPECT_TRUE(QFile::exists(earlier));
    run(2h);
    EXPECT_FALSE(QFile::exists(earlier) || QFile::exists(later));
}

TEST_F(WrongClock, AStepBackThatIsPutRightBetweenTwoRunsCostsNothing) {
    const QString earlier = save();
    clocks.step(-year);
    run(3 * day);
    run(2min);
    clocks.step(year);
    restart();
    run(2 * day);
    EXPECT_TRUE(QFile::exists(earlier));
    run(26 * day);
    EXPECT_FALSE(QFile::exists(earlier));
}

TEST_F(WrongClock, AClockThatIsHoursAheadAtEachStartAndThenPutRightDoesNotAddUp) {
    const QString file = save();
    for (int days = 0; days < 29; ++days) {
        clocks.step(12h + 5h);
        restart();
        clocks.step(-5h);
        run(12h);
    }
    EXPECT_TRUE(QFile::exists(file));
    run(day);
    EXPECT_FALSE(QFile::exists(file));
}

TEST_F(WrongClock, AnIndexThatIsRebuiltBesideAnOpenClipLosesNothingOnceTheClockIsPutRight) {
    const QString earlier = save();
    store.reset();
    ASSERT_TRUE(QFile::remove(folder.filePath("index.sqlite")));
    clocks.step(year);
    store.emplace(folder.path());
    sweeper.emplace(measure);
    writeAtomically(store->pathOf(store->claim({"Porch"}, FileKind::Clip, wallTimeNow(), "mp4")), "growing");
    reconcile(*store, {}, {});
    round();
    clocks.step(-year);
    round();
    run(2 * day);
    EXPECT_TRUE(QFile::exists(earlier));
    run(29 * day);
    EXPECT_FALSE(QFile::exists(earlier));
}

TEST_F(WrongClock, AnIndexThatIsRebuiltAYearAheadDeletesNothingAtOnce) {
    const QString earlier = save();
    store.reset();
    ASSERT_TRUE(QFile::remove(folder.filePath("index.sqlite")));
    clocks.step(year);
    restart();
    EXPECT_GT(round().noticeLeft, 23h);
    EXPECT_TRUE(QFile::exists(earlier));
    run(day + 1min);
    EXPECT_FALSE(QFile::exists(earlier));
}

TEST_F(WrongClock, AnOldFileStillWaitsForAnUplinkThatHasBeenRenamed) {
    store->setRoutes({{"NAS"}});
    uplinkRows::open(*store, {.name = "NAS", .url = "http://nas.example/"});
    const QString file = save();
    run(40 * day);
    store->setRoutes({{"Attic"}});
    round();
    uplinkRows::open(*store, {.name = "Attic", .url = "http://nas.example/"});
    round();
    EXPECT_TRUE(QFile::exists(file));
}

TEST_F(WrongClock, SpaceIsTakenFromTheFileThatWasMadeFirst) {
    const QString first = save();
    clocks.step(-1h);
    const QString second = save();
    settings.storage.mostGigabytes = 1500e-9;
    round();
    EXPECT_FALSE(QFile::exists(first));
    EXPECT_TRUE(QFile::exists(second));
}

TEST_F(WrongClock, LackOfRoomSparesTheLastTenMinutesByTheirTrueAge) {
    const QString file = save();
    clocks.step(year);
    freeBytes = 0;
    round();
    EXPECT_TRUE(QFile::exists(file));
}

} // namespace
} // namespace watchpost::test
