// Damages an index as a bad disk would.
#pragma once

#include "camera/base/fault.h"
#include "camera/storage/store.h"

#include <QFile>

#include <gtest/gtest.h>

namespace watchpost::test {

/// The store finds the damage, and sets the index aside.
inline void damageIndexOf(Store& store) {
    const auto overwritePages = [&store](Database& index) {
        index.run("PRAGMA wal_checkpoint(TRUNCATE)");
        QFile file(store.folder() + "/index.sqlite");
        ASSERT_TRUE(file.open(QIODevice::ReadWrite) && file.seek(4096));
        file.write(QByteArray(file.size() - 4096, 'x'));
        file.close();
        index.run("PRAGMA shrink_memory");
        index.run("SELECT count(*) FROM files");
    };
    EXPECT_THROW(store.index.use(overwritePages), Fault);
}

} // namespace watchpost::test
