// A real data folder, with retention driven by hand on shifted clocks.
#pragma once

#include "camera/retention/sweeper.h"
#include "camera/storage/reconcile.h"
#include "tests/support/shifted_clocks.h"

#include <QFile>
#include <QTemporaryDir>

#include <gtest/gtest.h>

namespace watchpost::test {

class SweptStore : public testing::Test {
protected:
    static constexpr qint64 plenty = 1'000'000'000'000;

    /// As a station does at its start, but without a round.
    void reopen() {
        const std::vector<Route> routes = store ? store->routes() : std::vector<Route>();
        store.emplace(folder.path()).setRoutes(routes);
        sweeper.emplace([this](const QString& path) { return measure(path); });
        reconcile(*store, settings.cameraIds(), {});
    }
    Swept round(Answer answer = Answer::None, Milliseconds ran = {}) {
        const Sweeper::Outcome outcome =
            sweeper->sweep(*store, {.rules = RetentionRules::of(settings), .ran = ran, .answer = answer});
        use = outcome.use;
        return outcome.swept;
    }
    Swept restart() {
        reopen();
        return round();
    }
    Swept run(Milliseconds span) {
        clocks.pass(span);
        return round(Answer::None, span);
    }
    [[nodiscard]] bool exists(const StoredFile& file) const { return QFile::exists(store->pathOf(file)); }

    QTemporaryDir folder;
    ShiftedClocks clocks;
    Settings settings{.cameras = {{.name = "Front/door"}}};
    /// The disk is made up, so that the machine's own free space does not matter.
    qint64 freeBytes = plenty;
    std::function<Room(const QString&)> measure = [this](const QString& path) {
        return Room{.path = path, .bytes = plenty, .freeBytes = freeBytes};
    };
    std::optional<Store> store;
    std::optional<Sweeper> sweeper;
    DiskUse use;
};

} // namespace watchpost::test
