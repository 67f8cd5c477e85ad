// Retention under a wall clock that is wrong, or is put right.
#include "camera/base/files.h"
#include "camera/storage/outbox.h"
#include "camera/storage/reconcile.h"
#include "camera/storage/retention.h"
#include "tests/support/shifted_clocks.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class WrongClock : public testing::Test {
protected:
    WrongClock() { restart(); }

    void restart() {
        store.emplace(folder.path());
        reconcile(*store, {}, {});
        round();
    }
    Swept round(const StorageSettings& limits = {}) { return sweep(*store, limits, 1'000'000'000'000); }
    void run(Milliseconds span) {
        clocks.pass(span);
        round();
    }
    QString save() {
        return store->pathOf(store->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow(), QByteArray(1000, 'x')));
    }

    ShiftedClocks clocks;
    QTemporaryDir folder;
    std::optional<Store> store;
};

TEST_F(WrongClock, AfterAStepAheadFilesKeepTheirTrueAgeEvenAcrossARestart) {
    const QString file = save();
    clocks.step(year);
    EXPECT_EQ(round().ageRuleWaits, day);
    run(day + 1min);
    EXPECT_EQ(round().ageRuleWaits, 0ms);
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
    run(2 * day);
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
    EXPECT_NEAR(toSeconds(round().ageRuleWaits), toSeconds(4h), 60);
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

TEST_F(WrongClock, FilesOfThisRunStillAgeWhileEarlierOnesAreSpared) {
    const QString earlier = save();
    clocks.step(year);
    restart();
    const QString later = save();
    clocks.pass(13h);
    round({.keepDays = 0.5});
    EXPECT_TRUE(QFile::exists(earlier));
    EXPECT_FALSE(QFile::exists(later));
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

TEST_F(WrongClock, AnIndexThatIsRebuiltBesideAnOpenClipLosesNothingOnceTheClockIsPutRight) {
    const QString earlier = save();
    store.reset();
    ASSERT_TRUE(QFile::remove(folder.filePath("index.sqlite")));
    clocks.step(year);
    store.emplace(folder.path());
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
    EXPECT_GT(round().ageRuleWaits, 23h);
    EXPECT_TRUE(QFile::exists(earlier));
    run(day + 1min);
    EXPECT_FALSE(QFile::exists(earlier));
}

TEST_F(WrongClock, AnOldFileStillWaitsForAnUplinkThatHasBeenRenamed) {
    store->setRoutes({{"NAS"}});
    outbox::open(*store, "NAS", "http://nas.example/");
    const QString file = save();
    run(40 * day);
    store->setRoutes({{"Attic"}});
    round();
    outbox::open(*store, "Attic", "http://nas.example/");
    round();
    EXPECT_TRUE(QFile::exists(file));
}

TEST_F(WrongClock, SpaceIsTakenFromTheFileThatWasMadeFirst) {
    const QString first = save();
    clocks.step(-1h);
    const QString second = save();
    round({.mostGigabytes = 1500e-9});
    EXPECT_FALSE(QFile::exists(first));
    EXPECT_TRUE(QFile::exists(second));
}

TEST_F(WrongClock, LackOfRoomSparesTheLastTenMinutesByTheirTrueAge) {
    const QString file = save();
    clocks.step(year);
    sweep(*store, {}, 0);
    EXPECT_TRUE(QFile::exists(file));
}

} // namespace
} // namespace watchpost::test
