// What is deleted at once, and what is held, in a real data folder.
#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/protection.h"
#include "tests/support/swept_store.h"
#include "tests/support/waiting.h"

#include <QDir>

namespace watchpost::test {
namespace {

class Deleting : public SweptStore {
protected:
    static constexpr qint64 fileBytes = 1'024'000;

    Deleting() {
        settings.storage.keepDays = 0;
        restart();
    }

    /// A clip of a minute, recorded now.
    StoredFile record(const QString& camera = "Front/door") {
        StoredFile clip = store->claim({camera}, FileKind::Clip, wallTimeNow() - 60'000, "mp4");
        clip.end = clip.start + 60'000;
        writeAtomically(store->pathOf(clip), "not a video");
        QFile::resize(store->pathOf(clip), fileBytes);
        return clips.emplace_back(store->add(clip));
    }
    void recordForDays(int days) {
        for (; days > 0; --days) {
            record();
            run(day);
        }
    }
    [[nodiscard]] qint64 left() const {
        return std::ranges::count_if(clips, [this](const StoredFile& clip) { return exists(clip); });
    }
    /// From here on, the disk's free space follows the files.
    void useDiskOf(qint64 files) {
        settings.storage.freeGigabytes = 20e-9 * fileBytes;
        measure = [this, files](const QString& path) {
            return Room{.path = path, .bytes = files * fileBytes, .freeBytes = (files - left() - others) * fileBytes};
        };
    }

    std::vector<StoredFile> clips;
    qint64 others = 0; ///< How many files' worth of the disk something else takes.
};

TEST_F(Deleting, TimeDeletesAtOnceAndInSilenceAcrossANightOff) {
    settings.storage.keepDays = 3;
    round();
    recordForDays(5);
    EXPECT_EQ(left(), 2);
    clocks.step(23h);
    EXPECT_FALSE(restart().notice);
    const Swept swept = run(2h);
    EXPECT_EQ(left(), 1);
    EXPECT_EQ(swept.noticeInWords() + swept.alarm + swept.warning, "");
}

TEST_F(Deleting, AConfigurationThatDoesNotNameACameraLeavesItsTermAlone) {
    recordForDays(40);
    for (const Settings& other : {Settings(), Settings{.cameras = {{.name = "Trial"}}}}) {
        settings = other;
        ASSERT_TRUE(QFile::exists(folder.filePath("retention.json")));
        EXPECT_FALSE(restart().notice);
        run(3 * day);
        EXPECT_EQ(left(), 40);
    }
}

TEST_F(Deleting, AShorterTermIsHeldForADayOfRunningHoweverThatIsSplit) {
    recordForDays(10);
    settings.storage.keepDays = 4.5;
    EXPECT_EQ(sweeper->preview(*store, RetentionRules::of(settings)), (Deletion{6, 6 * fileBytes, 360'000}));
    EXPECT_EQ(round().noticeInWords(), "6 min of footage (6 files, 6.1 MB) will be deleted after 24 h more of running, "
                                       "because keep_days is shorter than these files were kept for until now");
    run(20h);
    clocks.step(1h);
    EXPECT_EQ(restart().noticeLeft, 4h);
    run(3h);
    EXPECT_EQ(left(), 10);
    EXPECT_FALSE(run(1h).notice);
    EXPECT_EQ(left(), 3);
}

TEST_F(Deleting, ATermThatIsPutBackEndsTheNoticeAndTheNextOneHasAWholeDay) {
    recordForDays(10);
    settings.storage.keepDays = 2;
    round();
    run(23h);
    settings.storage.keepDays = 0;
    EXPECT_FALSE(round().notice);
    settings.storage.keepDays = 2;
    EXPECT_EQ(round().noticeLeft, day);
    run(2h);
    EXPECT_EQ(left(), 10);
}

TEST_F(Deleting, AShorterTermThatCostsNothingYetIsAnnouncedWhenItFirstDoes) {
    recordForDays(3);
    settings.storage.keepDays = 5;
    EXPECT_FALSE(round().notice);
    EXPECT_EQ(run(2 * day + 1h).held.files, 1);
    EXPECT_EQ(left(), 3);
}

TEST_F(Deleting, TheOwnerMayAgreeOrProtectWhatIsHeld) {
    recordForDays(10);
    settings.storage.keepDays = 7.5;
    round();
    EXPECT_EQ(round(Answer::Keep).answered.files, 3);
    EXPECT_EQ(protection::read(folder.path()).size(), 1U);
    settings.storage.keepDays = 5.5;
    EXPECT_EQ(round().held.files, 2);
    const Swept swept = round(Answer::DeleteNow);
    EXPECT_FALSE(swept.notice);
    EXPECT_EQ(left(), 8);
    EXPECT_TRUE(exists(clips[2]) && !exists(clips[3]));
}

TEST_F(Deleting, AFileThatIsCopiedBackIsHeldWhileTheOthersAgeAsUsual) {
    settings.storage.keepDays = 2.5;
    round();
    recordForDays(3);
    ASSERT_FALSE(exists(clips[0]));
    writeAtomically(store->pathOf(clips[0]), QByteArray(fileBytes, 'x'));
    EXPECT_CONTAINS(restart().noticeInWords(), "when they were copied here");
    run(13h);
    EXPECT_TRUE(exists(clips[0]) && !exists(clips[1]));
    run(11h);
    EXPECT_FALSE(exists(clips[0]));
}

TEST_F(Deleting, AMachineThatRunsOnlyNowAndThenStillDeletesForAge) {
    settings.storage.keepDays = 7;
    round();
    const StoredFile first = record();
    for (int shift = 0; shift < 8; ++shift) {
        run(8h);
        clocks.step(48h);
        restart();
    }
    EXPECT_FALSE(exists(first));
}

TEST_F(Deleting, TheAgreedTermOutlivesTheIndexAndADamagedRecordOfItDeletesNothing) {
    recordForDays(40);
    store.reset();
    ASSERT_TRUE(QFile::remove(folder.filePath("index.sqlite")));
    settings = {.cameras = {{.name = "Trial"}}};
    restart();
    run(3 * day);
    EXPECT_EQ(left(), 40);

    writeAtomically(folder.filePath("retention.json"), R"({"version": 1, "keep_days": {"Fro)");
    EXPECT_CONTAINS(restart().alarm, "retention.json cannot be read");
    run(3 * day);
    EXPECT_EQ(left(), 40);
}

TEST_F(Deleting, ADiskThatIsFullOfOurOwnFootageTurnsOverInSilence) {
    settings.storage.keepDays.reset();
    useDiskOf(60);
    for (int clip = 0; clip < 100; ++clip) {
        record();
        const Swept swept = run(1h);
        ASSERT_EQ(swept.noticeInWords() + swept.alarm + swept.warning, "") << clip;
        ASSERT_EQ(left(), std::min(clip + 1, 40));
    }
}

TEST_F(Deleting, FewerDaysThanWereAskedForAreToldOfUntilTheTermFits) {
    settings.storage.keepDays = 30;
    useDiskOf(30);
    recordForDays(12);
    EXPECT_CONTAINS(restart().warning, "room for only 11 days of footage, and keep_days asks for 30 days");
    settings.storage.keepDays = 10.5;
    EXPECT_EQ(round().warning, "");
}

TEST_F(Deleting, AMarginThatCannotBeReachedIsAnAlarmAndDeletesOnlyWhatRecordingNeeds) {
    useDiskOf(60);
    recordForDays(20);
    settings.storage.freeGigabytes = 20;
    EXPECT_CONTAINS(round().warning, "would not free the 20.0 GB of min_free_gb");
    EXPECT_FALSE(run(3 * day).notice);
    EXPECT_EQ(left(), 20);
    recordForDays(60);
    EXPECT_GT(use.free, 3 * fileBytes);
    EXPECT_GT(left(), 50);
}

TEST_F(Deleting, RoomThatSomethingElseTakesIsHeldAndNewFootageStillGetsItsOwn) {
    useDiskOf(220);
    for (int clip = 0; clip < 200; ++clip)
        record();
    run(1h);
    others = 20 - 3;
    settings.storage.freeGigabytes = 20e-9 * fileBytes;
    const Swept swept = round();
    EXPECT_CONTAINS(swept.warning, "something else");
    EXPECT_GT(left(), 190);
    others = 100;
    EXPECT_CONTAINS(round().warning, "old recordings are being deleted so that recording can go on");
    EXPECT_GE(use.free, 10 * fileBytes);
}

TEST_F(Deleting, RoomThatIsTakenALittleAtATimeAddsUp) {
    useDiskOf(120);
    for (int clip = 0; clip < 100; ++clip)
        record();
    for (others = 0; others < 13; ++others)
        run(1h);
    EXPECT_TRUE(round().notice);
    EXPECT_GT(left(), 89);
}

TEST_F(Deleting, ALargeClipThatWasRecordedOverManyRoundsIsNoSurpriseWhenItCloses) {
    settings.storage.mostGigabytes = 20e-9 * fileBytes;
    recordForDays(20);
    const StoredFile large = store->claim({"Front/door"}, FileKind::Clip, wallTimeNow(), "mp4");
    for (int files = 1; files <= 8; ++files) {
        writeAtomically(store->pathOf(large), QByteArray(files * fileBytes, 'x'));
        ASSERT_FALSE(run(5s).notice);
    }
    store->add(large);
    EXPECT_FALSE(run(5s).notice);
    EXPECT_EQ(left(), 12);
}

TEST_F(Deleting, ASmallerSizeLimitIsHeldWhileEachNewFileDisplacesOneOldOne) {
    recordForDays(20);
    settings.storage.mostGigabytes = 5e-9 * fileBytes;
    EXPECT_EQ(restart().held.files, 15);
    record();
    run(1h);
    EXPECT_EQ(left(), 20);
    EXPECT_FALSE(exists(clips[0]));
    EXPECT_FALSE(run(23h).notice);
    EXPECT_EQ(left(), 5);
}

TEST_F(Deleting, AFileThatIsCopiedBackToAFullDiskGoesAfterTheOthers) {
    useDiskOf(60);
    recordForDays(42);
    writeAtomically(store->pathOf(clips[0]), QByteArray(fileBytes, 'x'));
    restart();
    EXPECT_TRUE(exists(clips[0]) && !exists(clips[2]));
}

TEST_F(Deleting, AnExportCountsAsFreeSpaceOnlyUpToHalfOfTheMargin) {
    useDiskOf(100);
    recordForDays(40);
    others = 50;
    store->stagedBytes = others * fileBytes;
    EXPECT_EQ(round().warning, "");
    EXPECT_EQ(left(), 40);
    recordForDays(15);
    EXPECT_EQ(use.free, 10 * fileBytes);
}

TEST_F(Deleting, OldFilesMakeRoomWhenInodesRunOut) {
    measure = [this](const QString& path) { return Room{path, 0, plenty, plenty, 40, 40 - left()}; };
    recordForDays(50);
    EXPECT_EQ(left(), 30);
    EXPECT_TRUE(exists(clips.back()));
}

TEST_F(Deleting, EachCamerasFolderIsMeasuredOnItsOwnDisk) {
    settings.cameras.push_back({.name = "Yard"});
    settings.storage.freeGigabytes = 2e-9 * fileBytes;
    measure = [this](const QString& path) {
        const qint64 files =
            std::ranges::count_if(clips, [&](auto& clip) { return clip.camera == "Yard" && exists(clip); });
        return path.endsWith("/Yard") ? Room{path, 1, 6 * fileBytes, (6 - files) * fileBytes}
                                      : Room{path, 0, plenty, plenty};
    };
    for (int days = 0; days < 8; ++days) {
        record("Yard");
        recordForDays(1);
    }
    EXPECT_EQ(left(), 8 + 4);
    EXPECT_TRUE(exists(clips[1]) && !exists(clips[0]));
}

TEST_F(Deleting, ARangeThatWouldProtectNothingIsRefused) {
    const StoredFile clip = record();
    run(day);
    const auto refusal = [&](const ProtectedRange& range, bool isProtected = true) -> QString {
        try {
            protection::set(*store, range, isProtected);
            return {};
        } catch (const Fault& fault) {
            return fault.what();
        }
    };
    EXPECT_CONTAINS(refusal({clip.camera, {clip.start / 1000, clip.end / 1000}}), "has no recording");
    EXPECT_CONTAINS(refusal({clip.camera, {clip.start * 1000, clip.end * 1000}}), "has no recording");
    EXPECT_CONTAINS(refusal({clip.camera, {clip.start, clip.end}}, false), "no protected range");
    EXPECT_EQ(refusal({clip.camera, {clip.start, clip.end}}), "");
    EXPECT_EQ(refusal({clip.camera, {wallTimeNow() + 5000, wallTimeNow() + 9000}}), "") << "what is yet to come";
}

} // namespace
} // namespace watchpost::test
