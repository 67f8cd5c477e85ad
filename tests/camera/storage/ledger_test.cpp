#include "camera/storage/ledger.h"
#include "camera/storage/ledger_reader.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

TEST(LedgerOfClips, AFrameBetweenTwoHolesIsRecorded) {
    const QTemporaryDir folder;
    Store store(folder.path());
    StoredFile clip = StoredFile::named({"Porch"}, FileKind::Clip, 1'000'000, "mp4");
    clip.end = clip.start + 9000;
    clip.holes = {{0, 3000}, {3000, 6000}};
    store.index.use([&](Database& index) { ledger::noteClip(index, clip, ledger::Fate::Kept); });
    LedgerReader reader(folder.path());
    const auto stateAt = [&](qint64 offset) {
        return reader.coverage("Porch", clip.start + offset, clip.start + offset + 1).front().state;
    };
    EXPECT_EQ(stateAt(3050), stateAt(7000));
    EXPECT_NE(stateAt(4500), stateAt(7000));
}

} // namespace
} // namespace watchpost::test
