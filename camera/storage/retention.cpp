#include "camera/storage/retention.h"

#include "camera/base/fault.h"
#include "camera/storage/ledger.h"
#include "camera/storage/outbox.h"

#include <QDir>

namespace watchpost {
namespace {

constexpr int page = 200;
constexpr int mostSteppedOver = 10 * page;
constexpr double gigabyte = 1e9;
constexpr qint64 day = 86'400'000;
constexpr qint64 beginningOfTime = std::numeric_limits<qint64>::min();
/// When others have filled the disk, deleting each recording as it is made would help nobody.
constexpr qint64 sparedForFreeSpace = 600'000;
constexpr qint64 eventsKeptWithNoLimit = 730 * day;
/// So that the ledger can still say what became of footage that is gone.
constexpr qint64 ledgerOutlivesFiles = 60 * day;

using ledger::Fate;

class Sweep {
public:
    Sweep(Store& store, const StorageSettings& limits, qint64 freeBytes)
        : store_(store), limits_(limits), kept_(std::llround(limits.keepDays * day)),
          swept_{.use = {.free = freeBytes}} {}

    Swept run() {
        const std::scoped_lock lock(store_.deleting);
        store_.index.useWithClock(std::bind_front(&Sweep::prepare, this));
        if (kept_ > 0 && swept_.trouble.isEmpty() && !renamed_) // Otherwise the index may not know which files wait.
            eraseOldest(false, doubtsBefore_.value_or(beginningOfTime),
                        [this](qint64 made) { return made < now_ - kept_ ? Fate::TooOld : Fate::Kept; });
        for (const bool waiting : {false, true}) {
            if (!swept_.more)
                eraseOldest(waiting, beginningOfTime, [this](qint64 made) {
                    if (overSize())
                        return Fate::OverSize;
                    return lacksRoom() && made <= now_ - sparedForFreeSpace ? Fate::NoRoom : Fate::Kept;
                });
        }
        forgetErased();
        if (!doubtsBefore_ && swept_.trouble.isEmpty())
            forgetOldEvents();
        return swept_;
    }

private:
    void prepare(ArchiveClock& clock, Database& index) {
        try {
            clock.tick(index);
            renamed_ = outbox::followRoutes(index, store_.routes());
        } catch (const Fault& fault) { // A full disk needs its sweep most.
            swept_.trouble = fault.what();
        }
        now_ = clock.now();
        doubtsBefore_ = clock.doubtsBefore();
        swept_.ageRuleWaits = kept_ > 0 ? clock.probationLeft() : 0ms;
        swept_.use.ours = index.number("SELECT sum(bytes) FROM camera_totals");
    }

    [[nodiscard]] bool overSize() const {
        return limits_.mostGigabytes > 0 && static_cast<double>(swept_.use.ours) > limits_.mostGigabytes * gigabyte;
    }
    [[nodiscard]] bool lacksRoom() const {
        return static_cast<double>(swept_.use.free) < limits_.freeGigabytes * gigabyte;
    }

    /// A file that cannot be deleted is stepped over, or it would stop retention for good.
    void eraseOldest(bool waiting, qint64 from, const std::function<Fate(qint64)>& fateOf) {
        // The first look is at one file only, since in most rounds none is due.
        for (int skip = 0, count = 1; !swept_.more && skip < mostSteppedOver; skip += std::exchange(count, page)) {
            const Database::Rows rows = store_.index.query("SELECT " WATCHPOST_FILE_COLUMNS
                                                           " FROM files WHERE waiting = ? AND end_ms + skew_ms >= ?"
                                                           " ORDER BY end_ms + skew_ms, id LIMIT ? OFFSET ?",
                                                           {waiting, from, count, skip});
            for (const QVariantList& row : rows) {
                const StoredFile file = fileOf(row);
                const Fate fate = fateOf(file.made);
                if (fate == Fate::Kept)
                    return;
                if (erase(file, fate) && waiting)
                    swept_.unsent.push_back(file);
            }
            if (std::cmp_less(rows.size(), count))
                return;
            swept_.more = erased_.size() >= page;
        }
    }

    bool erase(const StoredFile& file, Fate fate) {
        const QString path = store_.pathOf(file);
        if (erased_.contains(file.path))
            return false;
        if (unlink(QFile::encodeName(path).constData()) != 0 && errno != ENOENT) {
            swept_.trouble = "cannot delete " + path + ": " + qt_error_string();
            return false;
        }
        erased_[file.path] = fate;
        swept_.use = {swept_.use.ours - file.bytes, swept_.use.free + file.bytes};
        if (std::abs(file.start - wallTimeNow()) >
            2 * day) // A recorder may be about to write into a nearer day's folder.
            QDir().rmdir(QFileInfo(path).path());
        return true;
    }

    /// Only after the files, since there may have been no room to write to the index.
    void forgetErased() {
        if (!erased_.empty())
            store_.index.transaction([this](Database& index) {
                for (const auto& [path, fate] : erased_)
                    ledger::forgetFile(index, path, fate);
            });
    }

    /// Events have only the wall clock's time, so none goes while a file of an earlier time remains.
    void forgetOldEvents() {
        store_.index.use([this](Database& index) {
            const WallTime before = index.number("SELECT min(?1, coalesce((SELECT min(start_ms) FROM files), ?1))",
                                                 {wallTimeNow() - (kept_ > 0 ? kept_ : eventsKeptWithNoLimit)});
            index.run("DELETE FROM events WHERE end_ms < ?", {before});
            ledger::forgetBefore(index, before - ledgerOutlivesFiles);
        });
    }

    Store& store_;
    const StorageSettings& limits_;
    qint64 kept_;
    qint64 now_ = 0;
    bool renamed_ = false;
    std::optional<qint64> doubtsBefore_;
    Swept swept_;
    std::map<QString, Fate> erased_;
};

} // namespace

Swept sweep(Store& store, const StorageSettings& limits, qint64 freeBytes) {
    return Sweep(store, limits, freeBytes).run();
}

} // namespace watchpost
