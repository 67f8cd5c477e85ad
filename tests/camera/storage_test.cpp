// The index, the outbox and retention.
#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/outbox.h"
#include "camera/storage/protection.h"
#include "camera/storage/reconcile.h"
#include "camera/storage/retention.h"
#include "camera/storage/schema.h"
#include "tests/support/shifted_clocks.h"
#include "tests/support/waiting.h"

#include <QDir>
#include <QTemporaryDir>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

constexpr qint64 plenty = 1'000'000'000'000;

class Storage : public testing::Test {
protected:
    Storage() { store.setRoutes({{"NAS"}}); }

    StoredFile save(int daysAgo, bool sent, FileKind kind = FileKind::Snapshot) {
        StoredFile file = StoredFile::named({"Front/door"}, kind, ++today - (daysAgo * day).count(), "jpg");
        writeAtomically(store.pathOf(file), QByteArray(1000, 'x'));
        file = store.addFound(file);
        if (sent)
            outbox::markSent(store, "NAS", file);
        return file;
    }
    [[nodiscard]] bool exists(const StoredFile& file) const { return QFile::exists(store.pathOf(file)); }

    QTemporaryDir folder;
    Store store{folder.path()};
    WallTime today = wallTimeNow();
};

TEST_F(Storage, AgeDeletesOnlyOurOwnSentFiles) {
    const StoredFile old = save(40, true);
    const StoredFile unsent = save(41, false);
    const StoredFile young = save(2, true);
    const QString stranger = QFileInfo(store.pathOf(old)).path() + "/holiday.jpg";
    writeAtomically(stranger, "mine");
    reconcile(store, {}, {});
    EXPECT_TRUE(sweep(store, {}, plenty).unsent.empty());
    EXPECT_FALSE(exists(old));
    EXPECT_TRUE(exists(unsent) && exists(young) && QFile::exists(stranger));
}

TEST_F(Storage, LackOfSpaceTakesUnsentFilesLastAndSaysSo) {
    const StoredFile oldestUnsent = save(9, false);
    const StoredFile newerUnsent = save(8, false);
    const StoredFile sent = save(1, true);
    EXPECT_TRUE(sweep(store, {.mostGigabytes = 2000e-9}, plenty).unsent.empty());
    EXPECT_FALSE(exists(sent));

    const Swept swept = sweep(store, {.freeGigabytes = 1}, 999'999'500);
    ASSERT_EQ(swept.unsent.size(), 1U);
    EXPECT_EQ(swept.unsent[0].path, oldestUnsent.path);
    EXPECT_TRUE(exists(newerUnsent));
    EXPECT_EQ(swept.use.ours, 1000);
}

TEST_F(Storage, AProtectedRangeOutlivesEveryRuleARestartAndItsIndex) {
    const StoredFile kept = save(50, true);
    const StoredFile old = save(40, true);
    const ProtectedRange range{"Front/door", {kept.start - 5, kept.start + 5}, "the parcel"};
    protection::set(store, range, true);
    EXPECT_EQ(sweep(store, {}, plenty).trouble, "");
    EXPECT_FALSE(exists(old));
    const StoredFile recent = save(0, true);
    EXPECT_CONTAINS(sweep(store, {.mostGigabytes = 500e-9}, plenty).trouble, "protected ranges take 1.0 kB");
    EXPECT_TRUE(exists(kept) && exists(recent));

    const QTemporaryDir elsewhere;
    Store rebuilt(elsewhere.path());
    writeAtomically(rebuilt.pathOf(kept), "content");
    writeAtomically(elsewhere.filePath("protected.json"), "{ damaged");
    reconcile(rebuilt, {}, {});
    EXPECT_THROW(sweep(rebuilt, {}, 0), Fault);
    writeAtomically(elsewhere.filePath("protected.json"), readWhole(folder.filePath("protected.json")));
    EXPECT_CONTAINS(sweep(rebuilt, {.mostGigabytes = 1e-9}, 0).trouble, "protected ranges");
    EXPECT_TRUE(QFile::exists(rebuilt.pathOf(kept)));

    protection::set(store, range, false);
    sweep(store, {}, plenty);
    EXPECT_FALSE(exists(kept));
}

TEST_F(Storage, ARemovedCameraKeepsItsLongerKeepDaysAndAHalfWrittenProtectionStopsDeletion) {
    const StoredFile old = save(40, true);
    sweep(store, {}, plenty, {{.name = "Front/door", .keepDays = 365}});
    sweep(store, {}, plenty);
    EXPECT_TRUE(exists(old));
    writeAtomically(folder.filePath("protected.json"),
                    R"({"version": 1, "ranges": [{"camera": "Front/door", "from_ms": 1}]})");
    EXPECT_THROW(sweep(store, {}, plenty, {{.name = "Front/door"}}), Fault);
    QFile::remove(folder.filePath("protected.json"));
    sweep(store, {}, plenty, {{.name = "Front/door"}});
    EXPECT_FALSE(exists(old));
}

TEST_F(Storage, ACamerasOwnKeepDaysTakeThePlaceOfTheStations) {
    const StoredFile old = save(40, true);
    const StoredFile young = save(8, true);
    for (const double days : {0.0, 60.0})
        sweep(store, {}, plenty, {{.name = "Front/door", .keepDays = days}});
    sweep(store, {.keepDays = 0}, plenty, {{.name = "Other", .keepDays = 1}});
    EXPECT_TRUE(exists(old));
    sweep(store, {}, plenty, {{.name = "Front/door", .keepDays = 7}});
    EXPECT_FALSE(exists(old) || exists(young));
}

TEST_F(Storage, AFileThatCannotBeDeletedStopsNoOther) {
    const StoredFile stuck = save(50, true);
    const StoredFile old = save(40, true);
    QFile::remove(store.pathOf(stuck));
    QDir().mkpath(store.pathOf(stuck));
    EXPECT_CONTAINS(sweep(store, {}, plenty).trouble, "cannot delete");
    EXPECT_FALSE(exists(old));
}

TEST_F(Storage, TheIndexIsRebuiltFromTheFiles) {
    const StoredFile kept = save(1, true);
    const StoredFile removed = save(2, false);
    QFile::remove(store.pathOf(removed));
    EXPECT_EQ(reconcile(store, {}, {}).vanished, 1);
    EXPECT_EQ(outbox::summary(store, "NAS").waiting, 0);

    Store damaged(folder.filePath("other"));
    writeAtomically(damaged.pathOf(kept), "x");
    writeAtomically(folder.filePath("other/index.sqlite"), QByteArray(5000, 'z'));
    damaged.index.needsReconciling = false;
    EXPECT_ANY_THROW(damaged.index.query("SELECT 1"));
    EXPECT_TRUE(damaged.index.needsReconciling);
    const auto recovered = reconcile(damaged, {"Front/door"}, {}).recovered;
    ASSERT_EQ(recovered.size(), 1U);
    EXPECT_EQ(recovered[0].camera, "Front/door");
    EXPECT_EQ(recovered[0].start, kept.start);
}

TEST_F(Storage, TheSchemaIsVersionedInWalModeAndANewerOneIsRefused) {
    EXPECT_EQ(store.index.query("PRAGMA journal_mode")[0][0].toString(), "wal");
    EXPECT_EQ(store.index.query("PRAGMA user_version")[0][0].toInt(), schemaVersion);
    QDir().mkpath(folder.filePath("newer"));
    Database(folder.filePath("newer/index.sqlite")).run("PRAGMA user_version = 99");
    EXPECT_THROW(Store(folder.filePath("newer")).index.query("SELECT 1"), StoreRefused);
}

TEST_F(Storage, MotionSnapshotsGoFirstAndARenamedUplinkKeepsItsQueue) {
    outbox::open(store, "NAS", "http://nas.example/");
    const StoredFile timed = save(2, false);
    const StoredFile motion = save(1, false, FileKind::MotionSnapshot);
    store.setRoutes({{"Attic"}});
    outbox::open(store, "Attic", "http://nas.example/");
    EXPECT_EQ(outbox::summary(store, "Attic").next.at(0).path, motion.path);
    for (int failure = 0; failure < 3; ++failure)
        outbox::defer(store, "Attic", motion);
    EXPECT_EQ(outbox::summary(store, "Attic").next.at(0).path, timed.path) << "one bad file blocks no queue";
}

TEST_F(Storage, TwoFilesOfOneMomentGetTwoNames) {
    const auto take = [&] { return store.saveSnapshot({"Porch"}, FileKind::Snapshot, today, "x").path; };
    EXPECT_NE(take(), take());
}

TEST_F(Storage, TotalsFollowEveryChange) {
    const StoredFile parked = save(3, false);
    save(2, false);
    save(1, true);
    outbox::park(store, "NAS", parked, "refused");
    const auto counts = [&](const QString& uplink) {
        const outbox::Summary summary = outbox::summary(store, uplink);
        return QString("%1 %2 %3").arg(summary.waiting).arg(summary.parked).arg(summary.parkedReason);
    };
    EXPECT_EQ(counts("NAS"), "1 1 refused");
    outbox::open(store, "NAS", "http://nas.example/");
    store.setRoutes({{"Attic"}});
    outbox::open(store, "Attic", "http://nas.example/");
    EXPECT_EQ(counts("NAS"), "0 0 ");
    EXPECT_EQ(counts("Attic"), "2 0 ");
    EXPECT_EQ(sweep(store, {.mostGigabytes = 1000e-9}, plenty).use.ours, 1000);
    EXPECT_EQ(sweep(store, {}, plenty).use.ours, 1000);
    EXPECT_EQ(counts("Attic"), "1 0 ");
}

TEST_F(Storage, AFileThatWaitsOnlyForARemovedUplinkAges) {
    const StoredFile unsent = save(40, false);
    sweep(store, {}, plenty);
    EXPECT_TRUE(exists(unsent));
    store.setRoutes({});
    sweep(store, {}, plenty);
    EXPECT_FALSE(exists(unsent));
}

TEST_F(Storage, AFolderThatIsGoneLeavesTheIndexToo) {
    save(1, true);
    const StoredFile gone = save(5, true);
    QDir(QFileInfo(store.pathOf(gone)).path()).removeRecursively();
    EXPECT_EQ(reconcile(store, {}, {}).vanished, 1);
    EXPECT_EQ(sweep(store, {}, plenty).use.ours, 1000);
}

TEST_F(Storage, AnIndexThatIsDeletedIsNoticedAndRebuilt) {
    const StoredFile kept = save(1, true);
    for (const char* name : {"index.sqlite", "index.sqlite-wal", "index.sqlite-shm"})
        QFile::remove(folder.filePath(name));
    store.index.needsReconciling = false;
    EXPECT_ANY_THROW(store.index.query("SELECT 1"));
    EXPECT_EQ(reconcile(store, {}, {}).recovered.at(0).path, kept.path);
    EXPECT_TRUE(store.index.needsReconciling);
}

} // namespace
} // namespace watchpost::test
