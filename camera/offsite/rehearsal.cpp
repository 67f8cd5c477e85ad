#include "camera/offsite/rehearsal.h"

#include "camera/base/randomness.h"
#include "camera/offsite/backup_merge.h"
#include "camera/offsite/copy_questions.h"
#include "camera/storage/backup_rows.h"
#include "camera/storage/copies.h"
#include "camera/storage/outbox.h"
#include "camera/storage/protection.h"

namespace watchpost {
namespace {

using Kind = BackupPiece::Kind;

// These numbers set how many hours a rehearsal reads.
constexpr std::size_t newestRead = 2;
constexpr std::size_t oldestRead = 24; // A rule of the server's takes a day's hours at a time.
constexpr std::size_t othersRead = 8;

class RehearsalRun {
public:
    RehearsalRun(const BackupWriter& writer, RemoteFolder& server, std::shared_ptr<BackupKeys> keys)
        : writer_(writer), pieces_(writer.pieces()), reader_(server, writer.identity().folder, std::move(keys)) {}

    Rehearsed run(bool isComplete) {
        reader_.readsOlderVersions = false; // A piece that has been overwritten is to be sent again.
        if (!findBackups()) {
            if (isComplete)
                pieces_.retireEarlierWriters();
            return {
                RehearsalVerdict::Unreadable, {}, {"This login cannot read the backup, so it has not been tried out."}};
        }
        if (mendIndex())
            return {RehearsalVerdict::MendedIndex};
        completeRestore();
        checkSettingsAndRecent();
        checkHours();
        checkClips();
        if (result_.verdict == RehearsalVerdict::Worked && isComplete)
            retirePredecessors();
        result_.remarks.removeDuplicates();
        return result_;
    }

private:
    /// Returns false if the server lets nothing be read.
    bool findBackups() try {
        search_.findSettings(reader_, BackupSearch::Depth::Sample);
        return reader_.hasServed() || !reader_.hasDeclined();
    } catch (const Refusal& refusal) {
        if (refusal.step() != Fault::Step::Login)
            throw;
        return false;
    }

    /// Returns whether the index had lost anything.
    bool mendIndex() {
        const Predecessors known = backupState::predecessors(writer_.store());
        MergeRequest request{.uplink = writer_.uplink(), .fateOfLocalFootage = ledger::Fate::Unrecorded};
        std::vector<ProtectedRange> ranges;
        bool isNews = false;
        for (const FoundBackup* backup : search_.inOrder()) {
            const bool isKnown = known.contains(backup->writer);
            if (backup->settings["home"] != writer_.identity().home || backup->writer == writer_.identity().id ||
                (isKnown && known.at(backup->writer).isWhole))
                continue;
            search_.findRows(reader_, backup->writer);
            if (request.writers.isEmpty() && !isKnown)
                ranges = backup->protectedRanges();
            request.writers << backup->writer;
            isNews |= !isKnown;
        }
        if (request.writers.isEmpty())
            return false;
        if (!ranges.empty()) { // Protection must be back before the files that retention could take.
            const std::scoped_lock lock(writer_.store().deleting);
            protection::add(writer_.store(), ranges);
        }
        Merged merged = mergeBackups(writer_.store(), reader_, search_, request);
        for (const QString& earlier : std::as_const(request.writers))
            merged.predecessors[earlier].until = Predecessor::forGood;
        backupRows::dropNeedlessUploads(writer_.store());
        backupState::addPredecessors(writer_.store(), merged.predecessors);
        return isNews;
    }

    /// A restore leaves out the pieces that the server does not give out, and for a month those pieces are asked for
    /// again.
    void completeRestore() {
        const Predecessors known = backupState::predecessors(writer_.store());
        MergeRequest request{.uplink = writer_.uplink()};
        for (const auto& [id, taken] : known) {
            const bool isRecent = Milliseconds(wallTimeNow() - taken.until) < 30 * 24h;
            if (taken.isWhole || taken.until == Predecessor::forGood || !isRecent || !search_.backups.contains(id))
                continue;
            search_.findRows(reader_, id);
            request.writers << id;
        }
        if (request.writers.isEmpty())
            return;
        Merged merged = mergeBackups(writer_.store(), reader_, search_, request);
        std::erase_if(merged.predecessors, [&](const auto& entry) { return !request.writers.contains(entry.first); });
        backupState::addPredecessors(writer_.store(), merged.predecessors);
    }

    [[nodiscard]] static QString nameOf(const BackupPiece& piece) { return piece.path.section('/', 1); }

    void noteLoss(const BackupPiece& piece, const QString& why, RehearsalVerdict verdict) {
        if (verdict > result_.verdict) {
            result_.verdict = verdict;
            result_.loss = piece.path + ": " + why;
        }
    }

    void checkSettingsAndRecent() {
        const QString& id = writer_.identity().id;
        const std::vector<BackupPiece> recent = pieces_.current(Kind::Recent, backupNames::ringSize);
        search_.backups[id].writer = id;
        search_.findRows(reader_, id);
        const FoundBackup& own = search_.backups[id];
        const auto whyLost = [&](const BackupPiece& piece) {
            return search_.losses.contains(nameOf(piece)) ? search_.losses[nameOf(piece)].why : ReadPiece().why;
        };
        for (const BackupPiece& piece : pieces_.current(Kind::Settings)) {
            if (own.settingsNames.contains(nameOf(piece)))
                continue;
            noteLoss(piece, whyLost(piece), RehearsalVerdict::LostNew);
            // Another station may have taken the name at the same moment, and then the piece is not ours to delete.
            const bool isDamaged = search_.losses.contains(nameOf(piece)) &&
                                   search_.losses[nameOf(piece)].state == ReadPiece::State::Damaged;
            isDamaged ? pieces_.makeObsolete(piece) : pieces_.forget(piece);
        }
        // The ring mends itself as it goes round, so only its newest piece matters.
        const auto isFound = [&](const FoundBackup::Rows& rows) { return rows.sequence >= recent.front().sequence; };
        if (!recent.empty() && std::ranges::none_of(own.recent, isFound))
            noteLoss(recent.front(), whyLost(recent.front()), RehearsalVerdict::LostNew);
    }

    /// Returns whether the hour's piece is whole.
    bool checkHour(const BackupPiece& piece, RehearsalVerdict ifLost) {
        const ReadPiece read = reader_.read(nameOf(piece));
        if (!read.isWhole()) {
            noteLoss(piece, read.why, ifLost);
            pieces_.markLost(piece);
        }
        return read.isWhole();
    }

    void checkHours() {
        std::vector<BackupPiece> hours = pieces_.current(Kind::Hour);
        if (const auto listed = reader_.list(QString(backupNames::root) + '/' + writer_.identity().id)) {
            const QSet<QString> names(listed->begin(), listed->end());
            for (const BackupPiece& piece : hours) {
                if (!names.contains(piece.path.section('/', -1)) &&
                    &piece - hours.data() >= std::ptrdiff_t{newestRead}) {
                    noteLoss(piece, ReadPiece().why, RehearsalVerdict::LostOld);
                    pieces_.markLost(piece);
                }
            }
        }
        for (std::size_t count = 0; count < newestRead && !hours.empty(); ++count, hours.erase(hours.begin()))
            checkHour(hours.front(), RehearsalVerdict::LostNew);
        for (std::size_t count = 0; count < oldestRead && !hours.empty(); ++count, hours.pop_back())
            checkHour(hours.back(), RehearsalVerdict::LostOld);
        std::ranges::shuffle(hours, randomness());
        hours.resize(std::min(hours.size(), othersRead));
        std::size_t lost = 0;
        for (const BackupPiece& piece : hours)
            lost += checkHour(piece, RehearsalVerdict::LostOld) ? 0 : 1;
        if (lost > othersRead / 4)
            pieces_.markAllHoursLost();
    }

    /// Returns how many clips of the sample are damaged beyond mending.
    int checkSampleOfClips(int count) {
        Store& store = writer_.store();
        int lost = 0;
        for (const Copy& copy : copies::sample(store, writer_.uplink(), count)) {
            const FileStart start = checkStartOf(copy, store, reader_.server());
            if (start == FileStart::Wrong) {
                copies::noteAbsent(store, copy, 24h, false);
                outbox::sendAgain(store, copy.uplink, copy.file.path);
                lost += copies::detailsOf(store, copy).isHere ? 0 : 1;
                hasFoundDamage_ = true;
            } else if (start == FileStart::NotGiven) {
                copies::setState(store, copy, Copy::State::Unchecked);
            }
        }
        return lost;
    }

    void checkClips() {
        constexpr int usualSample = 3;
        constexpr int sampleAfterDamage = 30;
        int lost = checkSampleOfClips(usualSample);
        if (hasFoundDamage_)
            lost += checkSampleOfClips(sampleAfterDamage);
        if (lost > 0)
            result_.remarks
                << QString("The server has damaged files of which there is no other copy: %1 in a sample.").arg(lost);
        copies::doubtProtected(writer_.store(), writer_.uplink());
    }

    /// Another computer's backup stays for a month after it was taken over, in case that computer comes back.
    [[nodiscard]] bool mayGo(const FoundBackup& backup, const Predecessor& taken) const {
        const bool isExposed = writer_.encrypts() && !backup.isEncrypted;
        const qint64 silenceNeeded = toMilliseconds(isExposed ? 10min : 30 * 24h);
        return taken.isWhole && (taken.until == Predecessor::forGood ||
                                 (backup.written <= taken.until && backup.written < wallTimeNow() - silenceNeeded));
    }

    void retirePredecessors() {
        pieces_.retireEarlierWriters();
        const Predecessors known = backupState::predecessors(writer_.store());
        for (auto& [id, backup] : search_.backups) {
            if (id == writer_.identity().id)
                continue;
            if (known.contains(id))
                search_.findRows(reader_, id);
            if (known.contains(id) && mayGo(backup, known.at(id)))
                retire(backup);
            else if (writer_.encrypts() && !backup.isEncrypted)
                result_.remarks << "Another station of this name has left a backup there that is not encrypted.";
        }
    }

    /// The settings go last, since they are what leads to the rest.
    void retire(const FoundBackup& backup) const {
        QStringList names;
        for (const FoundBackup::Rows& rows : backup.rows())
            names << rows.names;
        for (const QString& name : names + backup.settingsNames)
            pieces_.addObsolete({.path = writer_.identity().folder + '/' + name, .isPlain = !backup.isEncrypted});
    }

    const BackupWriter& writer_;
    BackupPieces pieces_;
    PieceReader reader_;
    BackupSearch search_;
    Rehearsed result_;
    bool hasFoundDamage_ = false;
};

} // namespace

Rehearsed rehearse(const BackupWriter& writer, RemoteFolder& server, std::shared_ptr<BackupKeys> keys,
                   bool isComplete) {
    return RehearsalRun(writer, server, std::move(keys)).run(isComplete);
}

} // namespace watchpost
