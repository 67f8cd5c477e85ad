// What released versions stored must open whole. The files in tests/released are never edited; a new format adds one.
#include "camera/base/files.h"
#include "camera/contract/log_entry.h"
#include "camera/history/catalogue_reader.h"
#include "camera/settings/config_file.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/outbox.h"
#include "camera/storage/reconcile.h"
#include "tests/support/swept_store.h"
#include "tests/support/waiting.h"

#include <QJsonDocument>
#include <QTemporaryDir>

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

class ReleasedIndex : public SweptStore {
protected:
    void load(const char* name) {
        QFile dump(WATCHPOST_SOURCE_DIR "/tests/released/" + QString(name));
        ASSERT_TRUE(dump.open(QIODevice::ReadOnly));
        Database index(folder.filePath("index.sqlite"));
        dump.readLine(); // Its comment.
        while (!dump.atEnd())
            index.run(dump.readLine().constData());
        for (const auto& row : index.run("SELECT path FROM files"))
            writeAtomically(folder.filePath(row[0].toString()), "content");
        newestFile = index.number("SELECT max(end_ms) FROM files");
        store.emplace(folder.path());
        sweeper.emplace(measure);
        settings.cameras = {{.name = "Tür"}};
    }
    [[nodiscard]] qint64 filesLeft() { return store->index.query("SELECT count(*) FROM files")[0][0].toLongLong(); }

    WallTime newestFile = 0;
};

class ReleasedIndex1 : public ReleasedIndex {
    void SetUp() override { load("index-1.sql"); }
};

class ReleasedIndex2 : public ReleasedIndex {
    void SetUp() override {
        load("index-2.sql");
        clocks.step(Milliseconds(newestFile - wallTimeNow()) + 1h);
    }
};

class ReleasedIndex3 : public ReleasedIndex {
    void SetUp() override {
        load("index-3.sql");
        for (const QString name : {"protected", "retention"})
            QFile::copy(WATCHPOST_SOURCE_DIR "/tests/released/" + name + "-1.json", folder.filePath(name + ".json"));
        clocks.step(Milliseconds(newestFile - wallTimeNow()) + 1h);
    }
};

TEST_F(ReleasedIndex1, KeepsItsFilesAndEvents) {
    const Reconciled reconciled = reconcile(*store, {"Tür"}, {});
    EXPECT_TRUE(reconciled.recovered.empty());
    EXPECT_EQ(reconciled.vanished, 0);

    const Catalogue::Timeline timeline = readCatalogue(store->folder(), {}).cameras.at("Tür");
    ASSERT_EQ(timeline.clips.size(), 2U);
    EXPECT_EQ(timeline.clips[0].end - timeline.clips[0].start, 4652);
    EXPECT_EQ(timeline.motions.size(), 2U);
    EXPECT_CONTAINS(timeline.motions.at(0).text, "16-51-33.101Z_motion.jpg");
    EXPECT_EQ(timeline.outages.at(0).text, "no video for 2.0 s (grab deadline)");
}

TEST_F(ReleasedIndex1, GivesTheSameLedgerBeforeAndAfterItIsMigrated) {
    const auto read = [this] { return LedgerReader(folder.path()).coverage("Tür", 0, 4'000'000'000'000); };
    const auto count = [](const CoverageSpans& spans, Coverage state) {
        return std::ranges::count(spans, state, &CoverageSpan::state);
    };
    const CoverageSpans before = read();
    store->index.check();
    for (const CoverageSpans& spans : {before, read()}) {
        EXPECT_EQ(count(spans, Coverage::Recorded), 2);
        EXPECT_GE(count(spans, Coverage::Lost), 1);
    }
}

TEST_F(ReleasedIndex1, ItsFilesAreStillKnownByName) {
    const auto rows = store->index.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM files");
    ASSERT_EQ(rows.size(), 4U);
    for (const auto& row : rows) {
        const StoredFile indexed = fileOf(row);
        const StoredFile named = StoredFile::recognise(indexed.path).value_or(StoredFile());
        EXPECT_EQ(named.start, indexed.start);
        EXPECT_EQ(named.kind, indexed.kind);
        EXPECT_EQ(StoredFile::named({indexed.camera}, indexed.kind, indexed.start, indexed.path.right(3)).path,
                  indexed.path);
    }
}

TEST_F(ReleasedIndex1, KeepsItsOutbox) {
    const outbox::Summary summary = outbox::summary(*store, "NAS");
    EXPECT_EQ(summary.waiting, 4);
    EXPECT_EQ(summary.next.at(0).id, 1);
}

TEST_F(ReleasedIndex1, GetsItsTotalsAndLosesItsOldestFileFirst) {
    store->setRoutes({{"NAS"}});
    settings.storage.mostGigabytes = 450e-6;
    const Swept swept = round(Answer::DeleteNow);
    ASSERT_EQ(swept.unsent.size(), 1U);
    EXPECT_EQ(swept.unsent[0].id, 1);
    EXPECT_EQ(use.ours, 303326 + 51778 + 64711);
}

TEST_F(ReleasedIndex1, AFileThatIsDatedAYearAheadAgesNoOther) {
    {
        Database index(folder.filePath("index.sqlite"));
        clocks.step(Milliseconds(index.number("SELECT max(end_ms) FROM files") - wallTimeNow()) + 1h);
        index.run("UPDATE files SET end_ms = end_ms + ? WHERE id = 1", {qint64{year.count()}});
    }
    round();
    run(2 * day);
    EXPECT_EQ(store->index.query("SELECT 1 FROM files").size(), 4U);
}

TEST_F(ReleasedIndex1, KeepsItsCancellationLog) {
    const auto rows = store->index.query("SELECT entry FROM cancellations ORDER BY id");
    ASSERT_EQ(rows.size(), 4U);
    EXPECT_EQ(LogEntry::fromJson(QJsonDocument::fromJson(rows[0][0].toString().toUtf8()).object()).sentence(),
              "Tür stalled: it sent no video for 2.0 s. The grab deadline cancelled the read; closing took 140 ms; "
              "retrying in 480 ms.");
}

TEST_F(ReleasedIndex2, KeepsItsFilesOutboxAndLedger) {
    const auto read = [this] { return LedgerReader(folder.path()).coverage("Tür", newestFile - 60'000, newestFile); };
    const CoverageSpans before = read();
    EXPECT_GT(std::ranges::count(before, Coverage::Recorded, &CoverageSpan::state), 0);
    const qint64 files = filesLeft();
    EXPECT_EQ(read(), before);
    EXPECT_EQ(files, 9);
    EXPECT_EQ(outbox::summary(*store, "NAS").waiting, files);
    EXPECT_FALSE(round().notice);
    EXPECT_EQ(filesLeft(), files);
}

TEST_F(ReleasedIndex2, ARemovedCameraKeepsItsOwnTermAndItsFirstStartWithAnotherFileIsSafe) {
    settings = {.storage = {.keepDays = 0.00001}, .cameras = {{.name = "Tür"}}};
    const qint64 files = filesLeft();
    const Swept swept = round();
    EXPECT_GT(swept.held.files, 0);
    EXPECT_EQ(filesLeft(), files);
    run(day);
    EXPECT_EQ(filesLeft(), files - swept.held.files);
    EXPECT_EQ(store->index.query("SELECT DISTINCT camera FROM files"), Database::Rows{{"Gate"}});
    run(300 * day);
    EXPECT_GT(filesLeft(), 0);
    run(70 * day);
    EXPECT_EQ(filesLeft(), 0) << "Gate had keep_days = 365";
}

TEST_F(ReleasedIndex3, KeepsItsCopiesQueueAndProtection) {
    const auto read = [this] { return LedgerReader(folder.path()).coverage("Tür", newestFile - 30'000, newestFile); };
    const CoverageSpans before = read();
    EXPECT_EQ(filesLeft(), 7);
    EXPECT_EQ(read(), before);
    store->setRoutes({{"NAS"}});
    settings.storage.keepDays = 14.0 / 86400;
    EXPECT_FALSE(round().notice) << "its term was agreed";
    EXPECT_EQ(outbox::summary(*store, "NAS").waiting, 2);
    EXPECT_EQ(filesLeft(), 5) << "two wait, and three are protected";
    EXPECT_EQ(store->index.query("SELECT 1 FROM copies").size(), 5U);
    for (const CoverageSpan& span : read())
        EXPECT_EQ(span.state, Coverage::Recorded);
    EXPECT_EQ(backupState::predecessors(*store).size(), 1U) << "its backup of version 1 is known as its own";
}

/// Each column, index and trigger, however its statement was laid out or added to.
QStringList shapeOf(Index& index) {
    QStringList shape;
    for (const char* query : {("SELECT t.name, c.name, c.cid, c.type, c.\"notnull\", quote(c.dflt_value), c.pk"
                               " FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"),
                              "SELECT name, wr FROM pragma_table_list WHERE schema = 'main'",
                              "SELECT name, tbl_name, quote(sql) FROM sqlite_schema WHERE type != 'table'"}) {
        for (const QVariantList& row : index.query(query))
            shape << QVariant(row).toStringList().join('|').simplified().remove(' ');
    }
    shape.sort();
    return shape;
}

void expectFreshShape(Index& migrated) {
    const QTemporaryDir empty;
    Store fresh(empty.path());
    EXPECT_GT(shapeOf(fresh.index).size(), 100);
    EXPECT_THAT(shapeOf(migrated), testing::ContainerEq(shapeOf(fresh.index)));
}

TEST_F(ReleasedIndex1, IsMigratedToTheSchemaOfANewOne) { expectFreshShape(store->index); }

TEST_F(ReleasedIndex2, IsMigratedToTheSchemaOfANewOne) { expectFreshShape(store->index); }

TEST_F(ReleasedIndex3, IsMigratedToTheSchemaOfANewOne) { expectFreshShape(store->index); }

TEST(ReleasedConfig1, KeepsEveryValue) {
    const QString path = WATCHPOST_SOURCE_DIR "/tests/released/config-1.toml";
    qputenv("DOOR_PASSWORD", "secret");
    const Settings settings = loadConfig(path);
    EXPECT_EQ(settings.cameraIds(), QStringList({"Tür", "Gate"})) << "its folders keep their names";
    EXPECT_EQ(settings.limitsFor("Gate")[Limit::Grab], 8s);
    EXPECT_THAT(formatConfig(settings).split('\n'), testing::UnorderedElementsAreArray(readWhole(path).split('\n')));
}

} // namespace
} // namespace watchpost::test
