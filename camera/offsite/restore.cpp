#include "camera/offsite/restore.h"

#include "camera/base/secrets.h"
#include "camera/offsite/backup_merge.h"
#include "camera/offsite/comparison.h"
#include "camera/offsite/restored_settings.h"
#include "camera/offsite/server_replies.h"
#include "camera/storage/protection.h"
#include "camera/storage/uplink_rows.h"

#include <QHostAddress>
#include <QUrl>

namespace watchpost {
namespace {

struct Source {
    UplinkSettings uplink;
    QString typedName;
};

RemoteFolder serverOf(const UplinkSettings& uplink, const RestoreRequest& request, const std::stop_token& stop) {
    RemoteFolder server(uplink, stop);
    server.readLimit = {infoOf(Limit::Backup).scope, request.pieceLimit};
    return server;
}

/// An S3 address says neither whether it has TLS nor, at times, its region, so one request finds out.
void askBucket(Source& source, const RestoreRequest& request, const std::stop_token& stop) try {
    serverOf(source.uplink, request, stop).get(safeName(source.typedName) + "/watchpost-test.txt", [](QByteArrayView) {
    });
} catch (const WrongRegion& wrong) {
    if (request.region.isEmpty())
        source.uplink.region = wrong.region;
} catch (const Fault& fault) {
    // A key is safe without TLS only on this machine.
    const bool mayBePlain = source.uplink.tls && QHostAddress(Address::ofUplink(source.uplink.url).host).isLoopback();
    if (fault.step() == Fault::Step::Connection && mayBePlain) {
        source.uplink.tls = false;
        askBucket(source, request, stop);
    }
}

Source sourceOf(const RestoreRequest& request, const std::stop_token& stop) {
    Address address = Address::ofUplink(request.url);
    const QString query = address.path.contains('?') ? '?' + address.path.section('?', 1) : QString();
    QStringList levels = address.path.section('?', 0, 0).split('/', Qt::SkipEmptyParts);
    if (levels.isEmpty() || address.scheme.startsWith("mqtt"))
        throw Fault(Fault::Step::Address,
                    "the address must be that of a web or S3 uplink, followed by the station's name");
    Source source{.typedName = QUrl::fromPercentEncoding(levels.takeLast().toUtf8())};
    address = address.loggedInWith(request.access);
    address.path = '/' + levels.join('/') + query;
    UplinkSettings& uplink = source.uplink = {.url = address.url(), .access = request.access};
    uplink.access.username = address.username;
    uplink.access.password = address.password;
    uplink.auth = address.username.isEmpty() && !address.password.isEmpty() ? Auth::Bearer : Auth::Basic;
    if (const QString region = request.region.isEmpty() ? regionOfHost(address.host) : request.region;
        !region.isEmpty())
        uplink.region = region;
    if (address.scheme == "s3")
        askBucket(source, request, stop);
    return source;
}

BackupSearch searchWhole(PieceReader& reader) {
    BackupSearch search;
    search.findSettings(reader, BackupSearch::Depth::Whole);
    for (const auto& [writer, backup] : search.backups)
        search.findRows(reader, writer);
    // A writer that is known only from a folder's name may have no pieces left, or none that this passphrase opens.
    std::erase_if(search.backups, [&](const auto& entry) {
        const FoundBackup& backup = entry.second;
        const auto isLocked = [&](const auto& loss) {
            return loss.first.contains(backup.writer) && loss.second.state == ReadPiece::State::Locked;
        };
        return backup.settings.isEmpty() && (backup.rows().empty() || std::ranges::any_of(search.losses, isLocked));
    });
    return search;
}

/// Older settings that happen to be plain must not pass for the backup, just because the passphrase was not given.
void requirePassphrase(const BackupSearch& search, bool hasPassphrase) {
    const auto orderOf = [](const QString& name) {
        const auto parsed = backupNames::SettingsName::parse(name.section('/', -1));
        return parsed ? std::pair(parsed->day, parsed->number)
                      : std::pair(QDate(), name.section('/', 1, 1).toLongLong());
    };
    std::pair<QDate, qint64> newestOpened{QDate(), -1};
    bool hasOpenedOne = false;
    for (const auto& [writer, backup] : search.backups) {
        hasOpenedOne |= backup.isEncrypted;
        for (const QString& name : backup.settingsNames)
            newestOpened = std::max(newestOpened, orderOf(name));
    }
    for (const auto& [name, loss] : search.losses) {
        if (loss.state == ReadPiece::State::Locked && !hasOpenedOne && (hasPassphrase || orderOf(name) > newestOpened))
            throw WrongPassphrase(loss.why);
    }
}

[[noreturn]] void failForNoBackup(const PieceReader& reader, const BackupSearch& search, const QString& name) {
    if (reader.lastRefusal())
        std::rethrow_exception(reader.lastRefusal());
    if (!search.losses.empty())
        throw Fault(Fault::Step::Stream, "no piece of the backup is whole; of " + search.losses.begin()->first + ", " +
                                             search.losses.begin()->second.why);
    throw NotFound("the server has no backup of a station called " + name + " at this address" +
                   (reader.hasDeclined() ? ", or this login may not read it" : "") +
                   "; its name is that of its folder there, which is usually the old computer's name");
}

QStringList describeLosses(const Losses& losses, const RangeSet<TimeRange>& lostHours) {
    constexpr qsizetype mostNamed = 10;
    QStringList pieces;
    QStringList others;
    for (const auto& [name, loss] : losses) {
        if (loss.state == ReadPiece::State::Locked)
            others = {"Another backup of this name has another passphrase, and was left out."};
        else
            pieces << QString("The backup's piece %1 was left out: %2.").arg(name, loss.why);
    }
    QStringList periods;
    for (const TimeRange& range : lostHours)
        periods << localIsoTime(range.from) + " to " + localIsoTime(range.to);
    if (pieces.size() > mostNamed)
        others << QString("So were %1 more pieces.").arg(pieces.size() - mostNamed);
    if (!periods.isEmpty())
        others << QString("Review may lack the events and clips of %1%2. The clips themselves stay on the server.")
                      .arg(periods.mid(0, mostNamed).join(", "), periods.size() > mostNamed ? ", and later hours" : "");
    return pieces.mid(0, mostNamed) + others;
}

/// The old station may have taken a passing 404 for a loss, just before it was lost itself.
void askAboutMissingCopies(Store& store, const QString& uplink, RemoteFolder& server) try {
    constexpr int mostAsked = 20;
    for (const Copy& copy : copies::inState(store, uplink, Copy::State::Missing, 0, mostAsked)) {
        if (seenIn(server.ask(copy.remotePath()), copy.file, true) == Seen::Whole)
            copies::notePresent(store, copy);
    }
} catch (const Fault&) { // NOLINT(bugprone-empty-catch): the restored station asks about the rest.
}

} // namespace

Restored restoreStation(Store& store, const RestoreRequest& request, const Progress& progress,
                        const std::stop_token& stop) {
    rememberSecret(request.passphrase);
    const Source source = sourceOf(request, stop);
    RemoteFolder server = serverOf(source.uplink, request, stop);
    const auto keys = std::make_shared<BackupKeys>(request.passphrase);
    std::optional<PieceReader> reader(std::in_place, server, safeName(source.typedName), keys);
    BackupSearch search = searchWhole(*reader);
    const bool mayBeFolder =
        source.typedName != reader->folder() && !source.typedName.contains('/') && !source.typedName.startsWith('.');
    if (search.backups.empty() && search.losses.empty() && mayBeFolder)
        search = searchWhole(reader.emplace(server, source.typedName, keys));
    requirePassphrase(search, keys->hasPassphrase());
    if (search.backups.empty())
        failForNoBackup(*reader, search, source.typedName);

    const std::vector<const FoundBackup*> backups = search.inOrder();
    RestoredSettings restored = settingsFrom(backups, source.uplink, source.typedName);
    restored.settings.backup.passphrase = request.passphrase;
    MergeRequest merge{.uplink = restored.uplink, .progress = progress};
    for (const FoundBackup* backup : backups)
        merge.writers << backup->writer;
    Merged merged = mergeBackups(store, *reader, search, merge);
    for (auto& [writer, predecessor] : merged.predecessors) // The old station's own past is not the new station's.
        predecessor.until = std::min(predecessor.until, backups.front()->written);
    backupState::addPredecessors(store, merged.predecessors);
    if (!restored.protectedRanges.empty()) {
        const std::scoped_lock lock(store.deleting);
        protection::add(store, restored.protectedRanges);
    }
    uplinkRows::noteRestored(store,
                             *std::ranges::find(restored.settings.uplinks, restored.uplink, &UplinkSettings::id));
    askAboutMissingCopies(store, restored.uplink, server);

    QStringList remarks = describeLosses(search.losses, merged.lostHours);
    if (!remarks.isEmpty())
        remarks << "All else is there, up to " + localIsoTime(backups.front()->written) + '.';
    return {restored.settings, remarks + restored.remarks};
}

} // namespace watchpost
