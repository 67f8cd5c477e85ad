#include "camera/offsite/backup_merge.h"

#include "camera/base/files.h"
#include "camera/net/http.h"
#include "camera/storage/backup_rows.h"
#include "camera/storage/room.h"

#include <QJsonDocument>
#include <QTemporaryFile>

namespace watchpost {
namespace {

using backupNames::hourMs;

/// The pieces of one hour or of the last minutes, as they lie in the staging file.
struct Staged {
    qint64 sequence = 0;
    std::optional<qint64> hour;
    std::vector<std::pair<qint64, qint64>> places; ///< The offset and the length of each piece.
    bool isWhole = true;
};

/// Holds the fetched pieces in a file with no name, so that neither memory nor a crash matters.
class Staging {
public:
    Staging(Store& store, PieceReader& reader, BackupSearch& search)
        : store_(store), reader_(reader), search_(search), file_(store.folder() + "/.restore") {
        makeFolderOf(store.folder() + "/.restore");
        if (!file_.open())
            throw Fault(Fault::Step::Disk, "cannot write to " + store.folder() + ": " + file_.errorString());
    }

    /// Fetches those pieces of one writer that are not staged yet.
    void fetch(const FoundBackup& backup, const std::function<void(double)>& tellShare) {
        const std::vector<FoundBackup::Rows> all = backup.rows();
        for (std::size_t index = 0; index < all.size(); ++index) {
            const FoundBackup::Rows& rows = all[index];
            const auto known = hours_[backup.writer].find(rows.hour.value_or(-1));
            const bool isKnown = known != hours_[backup.writer].end() &&
                                 (known->second.isWhole || known->second.sequence == rows.sequence);
            if (!rows.hour)
                recent_[backup.writer].push_back(fetchRows(backup, rows));
            else if (!isKnown && !isCoveredByAnother(backup, rows))
                replaceHour(backup, rows);
            tellShare(static_cast<double>(index + 1) / static_cast<double>(all.size()));
        }
    }

    [[nodiscard]] RangeSet<TimeRange> lostHoursOf(const QString& writer) {
        RangeSet<TimeRange> lost;
        for (const auto& [hour, staged] : hours_[writer]) {
            if (!staged.isWhole)
                lost.add({hour * hourMs, (hour + 1) * hourMs});
        }
        return lost;
    }

    void apply(const QString& writer, const MergeRequest& request) {
        std::vector<Staged> all = recent_[writer];
        for (const auto& [hour, staged] : hours_[writer])
            all.push_back(staged);
        std::ranges::sort(all, std::greater(), &Staged::sequence);
        backupRows::Arrival arrival{.newUplink = request.uplink, .fateOfLocalFootage = request.fateOfLocalFootage};
        for (const Staged& staged : all) {
            TimeRange range{0, 0};
            for (const auto& [offset, length] : staged.places) {
                if (reader_.server().stop().stop_requested())
                    throw Stopped();
                file_.seek(offset);
                const QJsonObject rows = QJsonDocument::fromJson(qUncompress(file_.read(length))).object();
                range = {rows["from"].toInteger(), rows["to"].toInteger()};
                arrival.oldUplink = rows["uplink"].toString();
                backupRows::merge(store_, rows, arrival);
            }
            if (staged.isWhole)
                arrival.superseded.add(range);
        }
    }

private:
    /// A station that was restored holds its predecessor's hours too. Of two such writers, the writer that is believed
    /// first supplies the hours that they share.
    [[nodiscard]] bool isCoveredByAnother(const FoundBackup& backup, const FoundBackup::Rows& rows) const {
        return std::ranges::any_of(hours_, [&](const auto& entry) {
            const auto& [writer, hours] = entry;
            if (!hours.contains(*rows.hour) || !hours.at(*rows.hour).isWhole)
                return false;
            const Predecessor takenByOther = predecessorsOf(writer)[backup.writer];
            const Predecessor takenByThis = predecessorsOf(backup.writer)[writer];
            return (takenByOther.isWhole && rows.sequence <= takenByOther.until / 1000) ||
                   (*rows.hour + 1) * hourMs <= takenByThis.until;
        });
    }

    [[nodiscard]] Predecessors& predecessorsOf(const QString& writer) const {
        if (!predecessors_.contains(writer))
            predecessors_[writer] = search_.backups.at(writer).predecessors();
        return predecessors_[writer];
    }

    void replaceHour(const FoundBackup& backup, const FoundBackup::Rows& rows) {
        if (hours_[backup.writer].contains(*rows.hour)) {
            const QString earlier = QString("%1/%2-").arg(backup.writer).arg(*rows.hour);
            std::erase_if(search_.losses, [&](const auto& loss) { return loss.first.contains(earlier); });
        }
        hours_[backup.writer][*rows.hour] = fetchRows(backup, rows);
    }

    Staged fetchRows(const FoundBackup& backup, const FoundBackup::Rows& rows) {
        Staged staged{rows.sequence, rows.hour};
        for (const QString& name : rows.names) {
            const ReadPiece piece = readChecked(backup, name);
            staged.isWhole &= piece.isWhole() && !piece.content["is_partial"].toBool();
            if (!piece.isWhole()) {
                search_.losses[name] = piece;
                continue;
            }
            if (!rows.hour) // The ring may have gone on since the search.
                staged.sequence = piece.content["sequence"].toInteger(rows.sequence);
            staged.places.push_back(keep(piece.content));
        }
        return staged;
    }

    ReadPiece readChecked(const FoundBackup& backup, const QString& name) {
        ReadPiece piece = reader_.read(name);
        if (piece.isWhole() && backup.isEncrypted && !piece.isEncrypted)
            return {ReadPiece::State::Damaged, "it is not encrypted, though its backup is"};
        if (piece.state == ReadPiece::State::Locked)
            return {ReadPiece::State::Damaged, "it has been changed"};
        try {
            backupRows::check(piece.content);
        } catch (const Fault& fault) {
            return {ReadPiece::State::Damaged, fault.what()};
        }
        return piece;
    }

    std::pair<qint64, qint64> keep(const QJsonObject& rows) {
        const QByteArray bytes = qCompress(QJsonDocument(rows).toJson(QJsonDocument::Compact), 1);
        if (const Room room = Room::of(store_.folder()); room.freeBytes - bytes.size() < room.bytesForRecording())
            throw Fault(Fault::Step::Disk, "the disk has no room for the backup");
        const qint64 offset = file_.size();
        if (!file_.seek(offset) || file_.write(bytes) != bytes.size() || !file_.flush())
            throw Fault(Fault::Step::Disk, "cannot write to " + store_.folder() + ": " + file_.errorString());
        return {offset, bytes.size()};
    }

    Store& store_;
    PieceReader& reader_;
    BackupSearch& search_;
    QTemporaryFile file_;
    // The key of each of these three maps is the writer.
    std::map<QString, std::map<qint64, Staged>> hours_;
    std::map<QString, std::vector<Staged>> recent_;
    mutable std::map<QString, Predecessors> predecessors_;
};

bool mayStillHaveMore(const BackupSearch& search, const FoundBackup& backup) {
    const QString folder = '/' + (backup.generation.isEmpty() ? backup.writer : backup.generation) + '/';
    return std::ranges::any_of(search.losses, [&](const auto& loss) {
        return loss.first.contains(folder) &&
               (loss.second.state == ReadPiece::State::Unavailable || loss.second.isDenied);
    });
}

} // namespace

Merged mergeBackups(Store& store, PieceReader& reader, BackupSearch& search, const MergeRequest& request) {
    Staging staging(store, reader, search);
    Merged merged;
    for (qsizetype index = 0; const QString& writer : request.writers) {
        const auto tellShare = [&](double share) {
            *request.progress =
                0.9 * (static_cast<double>(index) + share) / static_cast<double>(request.writers.size());
        };
        const FoundBackup& backup = search.backups.at(writer);
        const Predecessor taken{backup.written};
        staging.fetch(backup, tellShare);
        if (!staging.lostHoursOf(writer).empty() && backup.generation.isEmpty()) {
            search.findRows(reader, writer); // A station that still runs may have replaced those hours meanwhile.
            staging.fetch(backup, [](double) {});
        }
        merged.lostHours.add(staging.lostHoursOf(writer));
        merged.predecessors[writer] = {taken.until, !mayStillHaveMore(search, backup)};
        ++index;
    }
    for (const QString& writer : request.writers) {
        for (const auto& [earlier, predecessor] : search.backups.at(writer).predecessors())
            merged.predecessors.try_emplace(earlier, predecessor);
    }
    store.index.check();
    for (const QString& writer : request.writers)
        staging.apply(writer, request);
    *request.progress = 1;
    return merged;
}

} // namespace watchpost
