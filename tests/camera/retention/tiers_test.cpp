// Keeping events for longer than quiet footage, and the terms of uplinks.
#include "camera/base/files.h"
#include "camera/export/range_export.h"
#include "camera/storage/copies.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/protection.h"
#include "camera/storage/records.h"
#include "tests/support/damaged_index.h"
#include "tests/support/filmed.h"
#include "tests/support/swept_store.h"
#include "tests/support/waiting.h"

#include <QDirIterator>
#include <set>

namespace watchpost::test {
namespace {

const std::vector watchedWithModel{Finding::Kind::JudgedWhileRecording, Finding::Kind::ModelOnDuty};

class Tiers : public SweptStore {
protected:
    Tiers() {
        settings = {.storage = {.keepDays = 7, .keepQuietDays = 1, .keepObjectsDays = 90},
                    .cameras = {{.name = "Porch"}}};
        restart();
    }

    /// A minute, in which something moves from 10 to 14 s, and a person from 40 to 43 s.
    void film(const Film& what = {.seconds = 60}, std::vector<Finding::Kind> evidence = watchedWithModel) {
        start = wallTimeNow() - 70'000;
        const std::shared_ptr<Store> shared(&*store, [](Store*) {});
        Recorder recorder(shared, {"Porch"}, [this](const Recorder::News& news) { clip = news.saved.at(0); });
        recorder.follow({.until = TimePoint::max()});
        const TimePoint first = std::chrono::steady_clock::now() - 70s;
        for (Packet packet : what.packets(scratch)) {
            packet.arrival = first + Milliseconds(std::llround(packet.stamp().value_or(0) * 1000));
            recorder.take(packet);
            recorder.work(packet.arrival);
        }
        recorder.finishClip();
        start = clip.start;
        records::saveEvents(store->index, {{"Porch", start + 10'000, start + 14'000},
                                           {"Porch", start + 40'000, start + 43'000, {"person"}}});
        ledger::save(*store, {}, {{"Porch", {start, start + 61'000}}}, {});
        for (const Finding::Kind kind : evidence)
            note(kind, 0, 61);
    }

    void note(Finding::Kind kind, int fromSecond, int toSecond) {
        ledger::save(*store, {}, {}, {{"Porch", {kind, {start + (fromSecond * 1000), start + (toSecond * 1000)}}}});
    }

    std::optional<Copy> nextExpired() {
        const std::vector<Copy> expired = copies::inState(*store, "NAS", Copy::State::Expired, 0, 1);
        return expired.empty() ? std::nullopt : std::optional(expired.front());
    }

    [[nodiscard]] QString reasonAt(int second) const {
        const WallTime time = start + (second * 1000);
        return LedgerReader(folder.path()).coverage("Porch", time, time + 1).front().reason;
    }

    /// Which seconds of the film another program finds in the folder's clips.
    [[nodiscard]] std::set<int> secondsOnDisk() const {
        std::set<int> seconds;
        for (QDirIterator files(folder.path(), {"*.mp4", "*.mkv"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const StoredFile file = StoredFile::recognise(files.next().mid(folder.path().size() + 1)).value();
            for (const double time : frameTimes(files.filePath()))
                seconds.insert(static_cast<int>(time + (static_cast<double>(file.start - start) / 1000) + 0.01));
        }
        return seconds;
    }

    Copy upload(const StoredFile& file) {
        const Copy copy{file, "NAS", "Home"};
        copies::add(*store, {copy});
        return copy;
    }

    QTemporaryDir scratch;
    WallTime start = 0;
    StoredFile clip;
};

TEST_F(Tiers, AClipIsCutDownToItsEventsThenToItsPeopleAndThenGoes) {
    film({.sound = "aac", .seconds = 60});
    run(23h);
    EXPECT_EQ(secondsOnDisk().size(), 60U);
    EXPECT_FALSE(run(2h).notice);
    EXPECT_THAT(secondsOnDisk(), testing::IsSupersetOf({10, 11, 12, 13, 40, 41, 42}));
    EXPECT_LE(secondsOnDisk().size(), 14U);
    const CoverageSpans spans = LedgerReader(folder.path()).coverage("Porch", start + 12'000, start + 30'000);
    EXPECT_EQ(spans.front().state, Coverage::Recorded);
    EXPECT_CONTAINS(spans.back().reason, "nothing happened");
    run(7 * day);
    EXPECT_THAT(secondsOnDisk(), testing::AllOf(testing::IsSupersetOf({40, 41, 42}), testing::Each(testing::Gt(35))));
    run(80 * day);
    EXPECT_FALSE(secondsOnDisk().empty());
    run(3 * day);
    EXPECT_TRUE(secondsOnDisk().empty());
}

TEST_F(Tiers, ACrashBeforeTheWholeClipHasGoneLosesNoEvent) {
    film();
    copyOut(*store, clip, {{start + 10'000, start + 14'000}}, Tier::Events);
    clocks.pass(25h);
    restart();
    round(Answer::DeleteNow);
    EXPECT_FALSE(exists(clip));
    EXPECT_THAT(secondsOnDisk(), testing::IsSupersetOf({10, 11, 12, 13, 40, 41, 42}));
}

TEST_F(Tiers, AClipOfWhichTheIndexKnowsNothingIsKeptWhole) {
    film({.seconds = 20}, {});
    run(2 * day);
    run(30 * day);
    EXPECT_TRUE(exists(clip));
}

TEST_F(Tiers, OnlySecondsThatWereWatchedCountAsQuiet) {
    film({.seconds = 60}, {});
    note(Finding::Kind::JudgedWhileRecording, 0, 52);
    note(Finding::Kind::Blind, 22, 28);
    run(2 * day);
    EXPECT_THAT(secondsOnDisk(), testing::IsSupersetOf({12, 22, 25, 27, 41, 52, 59}));
    EXPECT_THAT(secondsOnDisk(), testing::Not(testing::Contains(testing::AnyOf(2, 18, 34))));
}

TEST_F(Tiers, MotionThatNoModelHasLookedAtIsKeptAsLongAsObjects) {
    film({.seconds = 60}, {Finding::Kind::JudgedWhileRecording});
    run(2 * day);
    run(30 * day);
    EXPECT_THAT(secondsOnDisk(), testing::IsSupersetOf({10, 11, 12, 13, 40, 41, 42}));
    EXPECT_LE(secondsOnDisk().size(), 14U);
}

TEST_F(Tiers, APieceOfAClipThatWasCutShortClaimsOnlyItsOwnFrames) {
    film();
    records::saveEvents(store->index, {{"Porch", start + 20'000, start + 39'000}});
    ASSERT_TRUE(QFile::resize(store->pathOf(clip), clip.bytes / 2));
    run(2 * day);
    const std::set<int> onDisk = secondsOnDisk();
    ASSERT_TRUE(onDisk.contains(22) && !onDisk.contains(2) && !onDisk.contains(37));
    EXPECT_NE(LedgerReader(folder.path()).coverage("Porch", start + 37'000, start + 37'001).front().state,
              Coverage::Recorded);
}

TEST_F(Tiers, AnIndexThatIsMadeAnewInMidRunDoesNotVouchForTheTimeBefore) {
    film({.seconds = 60}, {});
    damageIndexOf(*store);
    reconcile(*store, {"Porch"}, {});
    for (const Finding::Kind kind : watchedWithModel)
        note(kind, 0, 600); // The finding that was running is saved again, from its start.
    run(2 * day);
    round(Answer::DeleteNow);
    EXPECT_EQ(secondsOnDisk().size(), 60U);
}

TEST_F(Tiers, ACrashAtEitherSideOfTheDeletionLeavesEachEventOnceAndBlamesNobody) {
    for (const bool wasDeleted : {false, true}) {
        film();
        copyOut(*store, clip, {{start + 10'000, start + 14'000}, {start + 40'000, start + 43'000}}, Tier::Events);
        store->index.use([&](Database& index) { ledger::noteDeletion(index, clip.path, ledger::Fate::Quiet); });
        if (wasDeleted)
            QFile::remove(store->pathOf(clip));
        reopen();
        const auto parts = LedgerReader(folder.path()).clipParts("Porch", {start + 12'000, start + 12'001});
        ASSERT_EQ(parts.size(), 1U);
        EXPECT_EQ(parts[0].path == store->pathOf(clip), !wasDeleted);
        EXPECT_EQ(reasonAt(25), wasDeleted ? "deleted since nothing happened in it that is kept for longer" : "");
        clocks.pass(5min);
    }
}

TEST_F(Tiers, CuttingForRoomIsToldLikeDeletingForIt) {
    film();
    run(1h);
    settings.storage.mostGigabytes = static_cast<double>(use.ours - 1000) / 1e9;
    EXPECT_CONTAINS(round(Answer::DeleteNow).warning, "there is room for only 60 min of footage, and keep_quiet_days");
    EXPECT_CONTAINS(reasonAt(25), "max_gb");
    EXPECT_EQ(reasonAt(12), "");
}

TEST_F(Tiers, ACutThatMustGiveWayLeavesTheClipForTheNextRound) {
    film();
    clocks.pass(25h);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_TRUE(sweeper->sweep(*store, {.rules = RetentionRules::of(settings)}, stop.get_token()).swept.more);
    EXPECT_EQ(secondsOnDisk().size(), 60U);
    round();
    EXPECT_LE(secondsOnDisk().size(), 14U);
}

TEST_F(Tiers, ProtectionOutlivesItsFile) {
    film({.seconds = 20});
    protection::set(*store, {"Porch", {start, start + 1000}}, true);
    run(100 * day);
    for (const char* replacement : {"", R"({"version": 1, "ranges": []})"}) {
        QFile::remove(folder.filePath("protected.json"));
        if (*replacement)
            writeAtomically(folder.filePath("protected.json"), replacement);
        restart();
        EXPECT_TRUE(exists(clip));
        EXPECT_EQ(protection::read(folder.path()).size(), 1U);
    }
    protection::set(*store, {"Porch", {start, start + 1000}}, false);
    EXPECT_TRUE(protection::current(*store).empty());
}

TEST_F(Tiers, CopiesWithNoTermLeaveTheIndexAfterTenYearsUnlessTheyAreProtected) {
    settings.uplinks = {{.name = "NAS", .url = "http://nas.example/"}};
    const StoredFile kept = store->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow() - 60'000, "a");
    upload(kept);
    upload(store->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow(), "b"));
    protection::set(*store, {"Porch", {kept.start - 1, kept.start + 1}}, true);
    run(9 * year);
    EXPECT_EQ(store->index.query("SELECT path FROM copies").size(), 2U);
    run(2 * year);
    EXPECT_EQ(store->index.query("SELECT path FROM copies"), Database::Rows{{kept.path}});
}

TEST_F(Tiers, AShorterTermForObjectsIsHeld) {
    film();
    run(2 * day);
    run(30 * day);
    settings.storage.keepObjectsDays.reset();
    EXPECT_TRUE(round().notice);
    EXPECT_FALSE(secondsOnDisk().empty());
    round(Answer::DeleteNow);
    EXPECT_TRUE(secondsOnDisk().empty());
}

TEST_F(Tiers, WhenRoomRunsOutQuietFootageGoesBeforeAnOlderEvent) {
    film();
    run(2 * day);
    const WallTime older = start;
    film();
    run(1h);
    settings.storage.mostGigabytes = static_cast<double>(use.ours - 1000) / 1e9;
    round(Answer::DeleteNow);
    EXPECT_FALSE(exists(clip));
    for (const WallTime event : {older + 12'000, start + 12'000})
        EXPECT_FALSE(LedgerReader(folder.path()).clipParts("Porch", {event, event + 1}).empty());
}

TEST_F(Tiers, AnUplinksTermSparesWhatIsProtectedAndAShorterOneIsHeld) {
    settings.uplinks = {{.name = "NAS", .url = "http://nas.example/", .keepDays = 10}};
    round();
    const StoredFile kept = store->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow() - 60'000, "a");
    const StoredFile other = store->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow(), "b");
    protection::set(*store, {"Porch", {kept.start - 1, kept.start + 1}}, true);
    upload(kept);
    upload(other);
    run(5 * day);
    settings.uplinks[0].keepDays = 2;
    EXPECT_TRUE(round().notice);
    EXPECT_FALSE(nextExpired());
    settings.uplinks[0].keepDays = 10;
    EXPECT_FALSE(run(6 * day).notice);
    const Copy expired = nextExpired().value();
    EXPECT_EQ(expired.file.path, other.path);
    copies::forget(*store, expired);
    EXPECT_FALSE(nextExpired());
}

} // namespace
} // namespace watchpost::test
