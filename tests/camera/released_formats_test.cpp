// What released versions stored must open whole. The files in tests/released are never edited; a new format adds one.
#include "camera/base/files.h"
#include "camera/contract/log_entry.h"
#include "camera/history/catalogue_reader.h"
#include "camera/settings/config_file.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/outbox.h"
#include "camera/storage/reconcile.h"
#include "camera/storage/retention.h"
#include "tests/support/shifted_clocks.h"
#include "tests/support/waiting.h"

#include <QJsonDocument>
#include <QTemporaryDir>

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

class ReleasedIndex1 : public testing::Test {
protected:
    void SetUp() override {
        QFile dump(WATCHPOST_SOURCE_DIR "/tests/released/index-1.sql");
        ASSERT_TRUE(dump.open(QIODevice::ReadOnly));
        Database index(folder.filePath("index.sqlite"));
        dump.readLine(); // Its comment.
        while (!dump.atEnd())
            index.run(dump.readLine().constData());
        for (const auto& row : index.run("SELECT path FROM files"))
            writeAtomically(folder.filePath(row[0].toString()), "content");
    }

    QTemporaryDir folder;
    Store store{folder.path()};
};

TEST_F(ReleasedIndex1, KeepsItsFilesAndEvents) {
    const Reconciled reconciled = reconcile(store, {"Tür"}, {});
    EXPECT_TRUE(reconciled.recovered.empty());
    EXPECT_EQ(reconciled.vanished, 0);

    const Catalogue::Timeline timeline = readCatalogue(store.folder(), {}).cameras.at("Tür");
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
    store.index.check();
    for (const CoverageSpans& spans : {before, read()}) {
        EXPECT_EQ(count(spans, Coverage::Recorded), 2);
        EXPECT_GE(count(spans, Coverage::Lost), 1);
    }
}

TEST_F(ReleasedIndex1, ItsFilesAreStillKnownByName) {
    const auto rows = store.index.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM files");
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
    const outbox::Summary summary = outbox::summary(store, "NAS");
    EXPECT_EQ(summary.waiting, 4);
    EXPECT_EQ(summary.next.at(0).id, 1);
}

TEST_F(ReleasedIndex1, GetsItsTotalsAndLosesItsOldestFileFirst) {
    store.setRoutes({{"NAS"}});
    const Swept swept = sweep(store, {.mostGigabytes = 450e-6}, 1'000'000'000'000);
    ASSERT_EQ(swept.unsent.size(), 1U);
    EXPECT_EQ(swept.unsent[0].id, 1);
    EXPECT_EQ(swept.use.ours, 303326 + 51778 + 64711);
}

TEST_F(ReleasedIndex1, AFileThatIsDatedAYearAheadAgesNoOther) {
    ShiftedClocks clocks;
    {
        Database index(folder.filePath("index.sqlite"));
        clocks.step(Milliseconds(index.number("SELECT max(end_ms) FROM files") - wallTimeNow()) + 1h);
        index.run("UPDATE files SET end_ms = end_ms + ? WHERE id = 1", {qint64{year.count()}});
    }
    sweep(store, {}, 1'000'000'000'000);
    clocks.pass(2 * day);
    sweep(store, {}, 1'000'000'000'000);
    EXPECT_EQ(store.index.query("SELECT 1 FROM files").size(), 4U);
}

TEST_F(ReleasedIndex1, KeepsItsCancellationLog) {
    const auto rows = store.index.query("SELECT entry FROM cancellations ORDER BY id");
    ASSERT_EQ(rows.size(), 4U);
    EXPECT_EQ(LogEntry::fromJson(QJsonDocument::fromJson(rows[0][0].toString().toUtf8()).object()).sentence(),
              "Tür sent no video for 2.0 s. The grab deadline cancelled the read; closing took 140 ms; "
              "retrying in 480 ms.");
}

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
