// The whole program on small real disks, which exist only in a mount namespace of the test's own.
#include "camera/storage/stored_file.h"
#include "tests/support/program.h"
#include "tests/support/tcp_server.h"

#include <QDir>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class RealDisks : public testing::Test {
protected:
    void SetUp() override {
        QDir().mkpath(folder.filePath("data"));
        QDir().mkpath(folder.filePath("disk"));
        if (QProcess::execute("unshare", privately + QStringList{"mount", "-t", "tmpfs", "none", folder.path()}) != 0)
            GTEST_SKIP() << "this system allows no private mounts";
    }

    /// Runs the shell commands in the folder, and then the station.
    [[nodiscard]] Program runAfter(const QString& commands, const QString& storage = "min_free_gb = 0") const {
        const QString config =
            "[storage]\nclip_length_s = 1\n" + storage + '\n' + cameraTable(web.url(), "record = 'always'");
        return Program(privately +
                           QStringList{"bash", "-c", R"(cd "$0" && )" + commands + R"( && exec "$@")", folder.path(),
                                       Program::binary} +
                           headlessIn(folder, config),
                       "unshare");
    }
    [[nodiscard]] QString tell(const QString& flag) const {
        Program command({flag, "--data-dir", folder.filePath("data")});
        const int status = command.status();
        return QString::number(status) + ' ' + command.output() + command.complaints();
    }
    /// Shell commands that make a snapshot of each hour before now.
    [[nodiscard]] static QString plant(int hours) {
        QStringList commands;
        for (int hour = 1; hour <= hours; ++hour)
            commands << "install -D config.toml data/" + StoredFile::named({"Porch"}, FileKind::Snapshot,
                                                                           wallTimeNow() - (hour * 3'600'000LL), "jpg")
                                                             .path;
        return commands.join(" && ");
    }

    const QStringList privately{"--mount", "--map-root-user"};
    QTemporaryDir folder;
    TcpServer web{healthyMjpeg};
};

TEST_F(RealDisks, ADiskThatIsMissingAtStartIsWaitedForUntilTheOwnerStartsAfresh) {
    for (const QString place : {"data", "data/cameras"}) {
        SCOPED_TRACE(place.toStdString());
        QDir(folder.filePath("data")).removeRecursively();
        QDir().mkpath(folder.filePath(place));
        {
            Program mounted = runAfter("mount --bind disk " + place);
            ASSERT_EVENTUALLY(!mounted.clips().isEmpty());
            ASSERT_EQ(mounted.stop(), 0);
        }
        Program program = runAfter("true");
        ASSERT_EVENTUALLY(program.events().last("disk.alarm", "reason").contains("is not mounted") &&
                          program.events().count("recording.stopped") > 0 && program.total("received") > 20);
        EXPECT_TRUE(QDir(folder.filePath(place)).isEmpty());
        EXPECT_EQ(program.events().count("files.vanished"), 0);
        EXPECT_CONTAINS(tell("--start-afresh"), "0 Watchpost will record");
        ASSERT_EVENTUALLY(!program.clips().isEmpty());
    }
}

TEST_F(RealDisks, SoIsOneBehindAFolderThatIsAMountEitherWay) {
    {
        Program mounted = runAfter("mount -t tmpfs none data");
        ASSERT_EVENTUALLY(!mounted.clips().isEmpty());
    }
    Program program = runAfter("mount --bind disk data");
    ASSERT_EVENTUALLY(program.events().last("disk.alarm", "reason").contains("is not mounted"));
    EXPECT_TRUE(QDir(folder.filePath("disk")).isEmpty());
}

TEST_F(RealDisks, AShorterTermIsNotAgreedToWhileItsFilesAreOnAMissingDisk) {
    QDir().mkpath(folder.filePath("data/cameras"));
    for (const bool mounted : {true, false}) {
        Program program = runAfter(mounted ? "mount --bind disk data/cameras" : "true",
                                   mounted ? "keep_days = 0\nmin_free_gb = 0" : "keep_days = 1\nmin_free_gb = 0");
        ASSERT_EVENTUALLY(program.total("received") > 60);
        ASSERT_EQ(program.stop(), 0);
        EXPECT_CONTAINS(readWhole(folder.filePath("data/retention.json")), "\"Porch\": 0");
    }
}

TEST_F(RealDisks, WithNoInodeLeftAtStartOldFilesMakeRoomForTheIndexAndForRecording) {
    const QString fill = "{ for n in $(seq 100); do touch data/other$n 2>/dev/null; done; true; }";
    Program program = runAfter("mount -t tmpfs -o size=64m,nr_inodes=80 none data && " + plant(60) + " && " + fill,
                               "min_free_gb = 0.01");
    ASSERT_EVENTUALLY(program.clips().size() >= 3);
}

TEST_F(RealDisks, AHeldDeletionIsToldOfAndGoesWhenTheShellAgrees) {
    EXPECT_CONTAINS(tell("--delete-now"), "1 watchpost: no station");
    Program program = runAfter(plant(80), "keep_days = 1.02\nmin_free_gb = 0");
    ASSERT_EVENTUALLY(program.events().last("retention.paused", "reason").startsWith("56 files"));
    const auto snapshotsLeft = [this] {
        Child find("find", {folder.path(), "-name", "*Z.jpg"});
        find.waitForFinished();
        return find.output().count('\n');
    };
    EXPECT_EQ(snapshotsLeft(), 80);
    EXPECT_CONTAINS(tell("--delete-now"), "0 Deleting 56 files");
    EXPECT_EQ(snapshotsLeft(), 24);
    ASSERT_EVENTUALLY(program.events().count("retention.resumed") == 1);
    EXPECT_EQ(tell("--delete-now"), "0 No deletion is held.\n");
}

} // namespace
} // namespace watchpost::test
