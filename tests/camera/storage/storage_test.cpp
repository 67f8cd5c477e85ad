// The index, the outbox and retention.
#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/outbox.h"
#include "camera/storage/protection.h"
#include "camera/storage/reconcile.h"
#include "camera/storage/schema.h"
#include "camera/storage/uplink_rows.h"
#include "tests/support/swept_store.h"
#include "tests/support/waiting.h"

#include <QDir>
#include <QTemporaryDir>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class Storage : public SweptStore {
protected:
    Storage() {
        reopen();
        store->setRoutes({{"NAS"}});
    }

    /// These files are found, and so would be held. The owner agrees to whatever the rules want.
    Swept sweep(const StorageSettings& limits = {}, qint64 free = plenty) {
        settings.storage = limits;
        freeBytes = free;
        return round(Answer::DeleteNow);
    }
    StoredFile save(int daysAgo, bool sent, FileKind kind = FileKind::Snapshot) {
        StoredFile file = StoredFile::named({"Front/door"}, kind, ++today - (daysAgo * day).count(), "jpg");
        writeAtomically(store->pathOf(file), QByteArray(1000, 'x'));
        file = store->addFound(file);
        if (sent)
            outbox::markSent(*store, "NAS", file);
        return file;
    }

    WallTime today = wallTimeNow();
};

TEST_F(Storage, AgeDeletesOnlyOurOwnSentFiles) {
    const StoredFile old = save(40, true);
    const StoredFile unsent = save(41, false);
    const StoredFile young = save(2, true);
    const QString stranger = QFileInfo(store->pathOf(old)).path() + "/holiday.jpg";
    writeAtomically(stranger, "mine");
    reconcile(*store, {}, {});
    EXPECT_TRUE(sweep().unsent.empty());
    EXPECT_FALSE(exists(old));
    EXPECT_TRUE(exists(unsent) && exists(young) && QFile::exists(stranger));
}

TEST_F(Storage, LackOfSpaceTakesUnsentFilesLastAndSaysSo) {
    const StoredFile oldestUnsent = save(9, false);
    const StoredFile newerUnsent = save(8, false);
    const StoredFile sent = save(1, true);
    EXPECT_TRUE(sweep({.mostGigabytes = 2000e-9}).unsent.empty());
    EXPECT_FALSE(exists(sent));

    const Swept swept = sweep({.freeGigabytes = 1}, 999'999'500);
    ASSERT_EQ(swept.unsent.size(), 1U);
    EXPECT_EQ(swept.unsent[0].path, oldestUnsent.path);
    EXPECT_TRUE(exists(newerUnsent));
    EXPECT_EQ(use.ours, 1000);
}

TEST_F(Storage, AProtectedRangeOutlivesEveryRuleARestartAndItsIndex) {
    const StoredFile kept = save(50, true);
    const StoredFile old = save(40, true);
    const ProtectedRange range{"Front/door", {kept.start - 5, kept.start + 5}, "the parcel"};
    protection::set(*store, range, true);
    EXPECT_EQ(sweep().alarm, "");
    EXPECT_FALSE(exists(old));
    const StoredFile recent = save(0, true);
    EXPECT_CONTAINS(sweep({.mostGigabytes = 500e-9}).alarm, "protected ranges take 1.0 kB");
    EXPECT_TRUE(exists(kept) && exists(recent));

    const QTemporaryDir elsewhere;
    Store rebuilt(elsewhere.path());
    writeAtomically(rebuilt.pathOf(kept), "content");
    writeAtomically(elsewhere.filePath("protected.json"), "{ damaged");
    reconcile(rebuilt, {}, {});
    Sweeper other(measure);
    const Retention::Input tiny{.rules = {.mostGigabytes = 1e-9}, .answer = Answer::DeleteNow};
    EXPECT_THROW(other.sweep(rebuilt, tiny), Fault);
    writeAtomically(elsewhere.filePath("protected.json"), readWhole(folder.filePath("protected.json")));
    EXPECT_CONTAINS(other.sweep(rebuilt, tiny).swept.alarm, "protected ranges");
    EXPECT_TRUE(QFile::exists(rebuilt.pathOf(kept)));

    protection::set(*store, range, false);
    sweep();
    EXPECT_FALSE(exists(kept));
}

TEST_F(Storage, ARemovedCameraKeepsItsLongerKeepDaysAndAHalfWrittenProtectionStopsDeletion) {
    const StoredFile old = save(40, true);
    settings.cameras[0].keepDays = 365;
    sweep();
    settings.cameras = {{.name = "Other"}};
    sweep();
    EXPECT_TRUE(exists(old));
    writeAtomically(folder.filePath("protected.json"),
                    R"({"version": 1, "ranges": [{"camera": "Front/door", "from_ms": 1}]})");
    settings.cameras = {{.name = "Front/door"}};
    EXPECT_THROW(sweep(), Fault);
    QFile::remove(folder.filePath("protected.json"));
    sweep();
    EXPECT_FALSE(exists(old));
}

TEST_F(Storage, ACamerasOwnKeepDaysTakeThePlaceOfTheStations) {
    const StoredFile old = save(40, true);
    const StoredFile young = save(8, true);
    for (const double days : {0.0, 60.0}) {
        settings.cameras[0].keepDays = days;
        sweep();
    }
    settings.cameras = {{.name = "Front/door"}, {.name = "Other", .keepDays = 1}};
    sweep({.keepDays = 0});
    EXPECT_TRUE(exists(old));
    settings.cameras[0].keepDays = 7;
    sweep();
    EXPECT_FALSE(exists(old) || exists(young));
}

TEST_F(Storage, AFileThatCannotBeDeletedStopsNoOther) {
    const StoredFile stuck = save(50, true);
    const StoredFile old = save(40, true);
    QFile::remove(store->pathOf(stuck));
    QDir().mkpath(store->pathOf(stuck));
    EXPECT_CONTAINS(sweep().alarm, "cannot delete");
    EXPECT_FALSE(exists(old));
}

TEST_F(Storage, TheIndexIsRebuiltFromTheFiles) {
    const StoredFile kept = save(1, true);
    const StoredFile removed = save(2, false);
    QFile::remove(store->pathOf(removed));
    EXPECT_EQ(reconcile(*store, {}, {}).vanished, 1);
    EXPECT_EQ(outbox::summary(*store, "NAS").waiting, 0);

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
    EXPECT_EQ(store->index.query("PRAGMA journal_mode")[0][0].toString(), "wal");
    EXPECT_EQ(store->index.query("PRAGMA user_version")[0][0].toInt(), schemaVersion);
    QDir().mkpath(folder.filePath("newer"));
    Database(folder.filePath("newer/index.sqlite")).run("PRAGMA user_version = 99");
    EXPECT_THROW(Store(folder.filePath("newer")).index.query("SELECT 1"), StoreRefused);
}

TEST_F(Storage, MotionSnapshotsGoFirstAndARenamedUplinkKeepsItsQueue) {
    uplinkRows::open(*store, {.name = "NAS", .url = "http://nas.example/"});
    const StoredFile timed = save(2, false);
    const StoredFile motion = save(1, false, FileKind::MotionSnapshot);
    store->setRoutes({{"Attic"}});
    uplinkRows::open(*store, {.name = "Attic", .url = "http://nas.example/"});
    EXPECT_EQ(outbox::summary(*store, "Attic").next.at(0).path, motion.path);
    for (int failure = 0; failure < 3; ++failure)
        outbox::defer(*store, "Attic", motion);
    EXPECT_EQ(outbox::summary(*store, "Attic").next.at(0).path, timed.path) << "one bad file blocks no queue";
}

TEST_F(Storage, TwoFilesOfOneMomentGetTwoNames) {
    const auto take = [&] { return store->saveSnapshot({"Porch"}, FileKind::Snapshot, today, "x").path; };
    EXPECT_NE(take(), take());
}

TEST_F(Storage, TotalsFollowEveryChange) {
    const StoredFile parked = save(3, false);
    save(2, false);
    save(1, true);
    outbox::park(*store, "NAS", parked, "refused");
    const auto counts = [&](const QString& uplink) {
        const outbox::Summary summary = outbox::summary(*store, uplink);
        return QString("%1 %2 %3").arg(summary.waiting).arg(summary.parked).arg(summary.parkedReason);
    };
    EXPECT_EQ(counts("NAS"), "1 1 refused");
    uplinkRows::open(*store, {.name = "NAS", .url = "http://nas.example/"});
    store->setRoutes({{"Attic"}});
    uplinkRows::open(*store, {.name = "Attic", .url = "http://nas.example/"});
    EXPECT_EQ(counts("NAS"), "0 0 ");
    EXPECT_EQ(counts("Attic"), "2 0 ");
    sweep({.mostGigabytes = 1000e-9});
    EXPECT_EQ(use.ours, 1000);
    sweep();
    EXPECT_EQ(use.ours, 1000);
    EXPECT_EQ(counts("Attic"), "1 0 ");
}

TEST_F(Storage, AFileThatWaitsOnlyForARemovedUplinkAgesAfterANotice) {
    const StoredFile unsent = save(40, false);
    sweep();
    EXPECT_TRUE(exists(unsent));
    run(1min);
    store->setRoutes({});
    EXPECT_CONTAINS(round().noticeInWords(), "their uplink was removed");
    EXPECT_TRUE(exists(unsent));
    run(day);
    EXPECT_FALSE(exists(unsent));
}

TEST_F(Storage, AFolderThatIsGoneLeavesTheIndexToo) {
    save(1, true);
    const StoredFile gone = save(5, true);
    QDir(QFileInfo(store->pathOf(gone)).path()).removeRecursively();
    EXPECT_EQ(reconcile(*store, {}, {}).vanished, 1);
    sweep();
    EXPECT_EQ(use.ours, 1000);
}

TEST_F(Storage, AnIndexThatIsDeletedIsNoticedAndRebuilt) {
    const StoredFile kept = save(1, true);
    for (const char* name : {"index.sqlite", "index.sqlite-wal", "index.sqlite-shm"})
        QFile::remove(folder.filePath(name));
    store->index.needsReconciling = false;
    EXPECT_ANY_THROW(store->index.query("SELECT 1"));
    EXPECT_EQ(reconcile(*store, {}, {}).recovered.at(0).path, kept.path);
    EXPECT_TRUE(store->index.needsReconciling);
}

} // namespace
} // namespace watchpost::test
