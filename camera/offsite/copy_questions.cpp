#include "camera/offsite/copy_questions.h"

#include "camera/offsite/backup_names.h"

#include <QFile>

namespace watchpost {
namespace {

/// A login that may only write is refused here. If the login is wrong altogether, the uploads say so.
RemoteFolder::Answer askAbout(const QString& path, RemoteFolder& server) try {
    return server.ask(path);
} catch (const Refusal& refusal) {
    if (!refusal.permanent)
        throw;
    return {};
}

} // namespace

bool showsOtherFiles(const Copy& copy, Store& store, RemoteFolder& server) {
    QStringList others{copy.folder + '/' + backupNames::days};
    for (const Copy& other : copies::newest(store, copy.uplink, 2))
        others << other.remotePath();
    others.removeAll(copy.remotePath());
    return std::ranges::any_of(others,
                               [&](const QString& path) { return askAbout(path, server).presence == Presence::There; });
}

FileStart checkStartOf(const Copy& copy, Store& store, RemoteFolder& server) try {
    constexpr qsizetype bytesRead = 64 * 1024;
    const std::optional<QByteArray> start = server.readStart(copy.remotePath(), bytesRead);
    if (!start)
        return FileStart::NotGiven;
    bool isRight = start->startsWith("\xff\xd8") || start->mid(4, 4) == "ftyp" || start->startsWith("\x1a\x45\xdf\xa3");
    if (QFile own(store.pathOf(copy.file)); own.size() == copy.file.bytes && own.open(QIODevice::ReadOnly))
        isRight = *start == own.read(bytesRead);
    const bool isBuried = !isRight && start->size() != std::min<qint64>(copy.file.bytes, bytesRead) &&
                          !server.versionOfSize(copy.remotePath(), copy.file.bytes).isEmpty();
    return isRight || isBuried ? FileStart::Right : FileStart::Wrong;
} catch (const Refusal&) {
    return FileStart::Right; // The copy may be in cold storage, which is no sign of damage.
}

Seen lookFor(const Copy& copy, Store& store, RemoteFolder& server) {
    const RemoteFolder::Answer answer = askAbout(copy.remotePath(), server);
    // "Denied" means "missing" only while other files are shown, since a provider may deny every read for the day.
    const bool canRead = answer.presence == Presence::Denied && showsOtherFiles(copy, store, server);
    const Seen seen = seenIn(answer, copy.file, canRead);
    // The right version may lie below a thief's version.
    if (seen == Seen::Lacking && answer.presence == Presence::There)
        return server.versionOfSize(copy.remotePath(), copy.file.bytes).isEmpty() ? Seen::Lacking : Seen::Whole;
    const bool hasComeBack = seen == Seen::Whole && copy.state == Copy::State::Missing;
    return hasComeBack && checkStartOf(copy, store, server) == FileStart::Wrong ? Seen::Lacking : seen;
}

bool hasFilesOf(const QString& formerId, Store& store, RemoteFolder& server) {
    std::vector<Copy> sample = copies::sample(store, formerId, 3);
    std::ranges::copy(copies::newest(store, formerId, 3), std::back_inserter(sample));
    if (const std::optional<Copy> oldest = copies::oldest(store, formerId))
        sample.push_back(*oldest);
    return std::ranges::any_of(sample, [&](const Copy& copy) {
        if (copies::isSent(store, server.uplink().id(), copy.file.path))
            return false;
        const RemoteFolder::Answer answer = askAbout(copy.remotePath(), server);
        return answer.presence == Presence::There && answer.bytes == copy.file.bytes;
    });
}

} // namespace watchpost
