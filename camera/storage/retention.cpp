#include "camera/storage/retention.h"

#include "camera/base/fault.h"
#include "camera/storage/ledger.h"
#include "camera/storage/outbox.h"
#include "camera/storage/protection.h"

#include <QDir>
#include <QLocale>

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
    Sweep(Store& store, const StorageSettings& limits, qint64 freeBytes, const std::vector<CameraSettings>& cameras)
        : store_(store), limits_(limits), kept_(std::llround(limits.keepDays * day)),
          swept_{.use = {.free = freeBytes}} {
        for (const CameraSettings& camera : cameras) {
            configured_ << camera.id();
            if (camera.keepDays)
                ownKept_[camera.id()] = std::llround(*camera.keepDays * day);
        }
    }

    Swept run() {
        const std::scoped_lock lock(store_.deleting);
        store_.index.useWithClock(std::bind_front(&Sweep::prepare, this));
        protected_ = protection::read(store_.folder());
        if (swept_.trouble.isEmpty() && !renamed_) // Otherwise the index may not know which files wait.
            eraseForAge();
        eraseForRoom();
        forgetErased();
        if (!doubtsBefore_ && swept_.trouble.isEmpty())
            forgetOldEvents();
        return swept_;
    }

private:
    void eraseForAge() {
        for (const QVariantList& row : store_.index.query("SELECT camera FROM camera_totals")) {
            const QString camera = row[0].toString();
            if (const qint64 kept = ownKept_.contains(camera) ? ownKept_[camera] : kept_; kept > 0)
                eraseOldest(camera, false, doubtsBefore_.value_or(beginningOfTime),
                            [&](qint64 made) { return made < now_ - kept ? Fate::TooOld : Fate::Kept; });
        }
    }

    void eraseForRoom() {
        protectedBytes_ = 0;
        for (const bool waiting : {false, true})
            eraseOldest({}, waiting, beginningOfTime, [this](qint64 made) {
                const bool recent = made > now_ - sparedForFreeSpace;
                if (overSize() && (!recent || protectedBytes_ == 0))
                    return Fate::OverSize;
                return lacksRoom() && !recent ? Fate::NoRoom : Fate::Kept;
            });
        const bool wouldMakeRoom =
            static_cast<double>(swept_.use.free + protectedBytes_) >= limits_.freeGigabytes * gigabyte;
        if (protectedBytes_ > 0 && !swept_.more && (overSize() || (lacksRoom() && wouldMakeRoom)))
            swept_.trouble = "protected ranges take " +
                             QLocale::c().formattedDataSize(protectedBytes_, 1, QLocale::DataSizeSIFormat) +
                             " and leave no room for new recordings; release some in Review, or allow more space";
    }

    /// Removing a camera must not delete what its own, longer `keep_days` was keeping.
    void rememberOwnKeep(Database& index) {
        std::map<QString, qint64> stored;
        for (const QVariantList& row : index.run("SELECT camera, kept_ms FROM own_keep"))
            stored[row[0].toString()] = row[1].toLongLong();
        for (const auto& [camera, kept] : ownKept_) {
            if (!stored.contains(camera) || stored[camera] != kept)
                index.run("INSERT OR REPLACE INTO own_keep VALUES (?, ?)", {camera, kept});
        }
        for (const auto& [camera, kept] : stored) {
            if (!configured_.contains(camera) && (kept == 0 || (kept_ > 0 && kept > kept_)))
                ownKept_[camera] = kept;
            else if (configured_.contains(camera) && !ownKept_.contains(camera))
                index.run("DELETE FROM own_keep WHERE camera = ?", {camera});
        }
    }

    void prepare(ArchiveClock& clock, Database& index) {
        try {
            clock.tick(index);
            rememberOwnKeep(index);
            renamed_ = outbox::followRoutes(index, store_.routes());
        } catch (const Fault& fault) { // A full disk needs its sweep most.
            swept_.trouble = fault.what();
        }
        now_ = clock.now();
        doubtsBefore_ = clock.doubtsBefore();
        const bool byAge = kept_ > 0 || std::ranges::any_of(ownKept_, [](const auto& own) { return own.second > 0; });
        swept_.ageRuleWaits = byAge ? clock.probationLeft() : 0ms;
        swept_.use.ours = index.number("SELECT sum(bytes) FROM camera_totals");
    }

    [[nodiscard]] bool overSize() const {
        return limits_.mostGigabytes > 0 && static_cast<double>(swept_.use.ours) > limits_.mostGigabytes * gigabyte;
    }
    [[nodiscard]] bool lacksRoom() const {
        return static_cast<double>(swept_.use.free + store_.borrowedBytes) < limits_.freeGigabytes * gigabyte;
    }

    /// Of all cameras, if none is named. A file that cannot be deleted is stepped over, or it would stop retention for
    /// good.
    void eraseOldest(const QString& camera, bool waiting, qint64 from, const std::function<Fate(qint64)>& fateOf) {
        const QByteArray sql =
            "SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE " +
            QByteArray(camera.isEmpty() ? "" : "camera = ?1 AND ") +
            "waiting = ?2 AND end_ms + skew_ms >= ?3 ORDER BY end_ms + skew_ms, id LIMIT ?4 OFFSET ?5";
        // The first look is at one file only, since in most rounds none is due.
        for (int skip = 0, count = 1, spared = 0; !swept_.more && skip < spared + mostSteppedOver;
             skip += std::exchange(count, page)) {
            const Database::Rows rows = store_.index.query(sql.constData(), {camera, waiting, from, count, skip});
            for (const QVariantList& row : rows) {
                const StoredFile file = fileOf(row);
                const Fate fate = fateOf(file.made);
                if (fate == Fate::Kept)
                    return;
                if (protection::covers(protected_, file)) {
                    ++spared;
                    protectedBytes_ += file.bytes;
                } else if (erase(file, fate) && waiting)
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
    std::map<QString, qint64> ownKept_; ///< By camera id.
    QStringList configured_;
    std::vector<ProtectedRange> protected_;
    qint64 protectedBytes_ = 0; ///< That stood in the way.
    qint64 now_ = 0;
    bool renamed_ = false;
    std::optional<qint64> doubtsBefore_;
    Swept swept_;
    std::map<QString, Fate> erased_;
};

} // namespace

Swept sweep(Store& store, const StorageSettings& limits, qint64 freeBytes, const std::vector<CameraSettings>& cameras) {
    return Sweep(store, limits, freeBytes, cameras).run();
}

} // namespace watchpost
