#include "camera/offsite/piece_reader.h"

#include "camera/net/http.h"
#include "camera/offsite/server_replies.h"
#include "core/errors.h"
#include "core/thread_condition.h"

namespace watchpost {
namespace {

/// The limit is more than one ring of recent pieces, all of which may have met the same fate.
constexpr int mostFailuresInARow = 12;
constexpr int mostStrangeReplies = 20;

} // namespace

std::optional<QByteArray> PieceReader::download(const QString& name, const QString& version) {
    QByteArray bytes;
    Presence presence = Presence::There;
    try {
        presence = server_.get(
            folder_ + '/' + name,
            [&](QByteArrayView more) {
                if (bytes.append(more).size() > BackupSeal::largestPiece || !BackupSeal::mayBeginWith(bytes))
                    throw EnoughCame();
            },
            version);
    } catch (const EnoughCame&) {
        return bytes;
    }
    hasDeclined_ |= presence == Presence::Denied || presence == Presence::Untold;
    saysNotFound_ |= presence == Presence::Absent;
    wasDenied_ = presence == Presence::Denied;
    if (wasDenied_)
        checkDenial();
    return presence == Presence::There ? std::optional(bytes) : std::nullopt;
}

/// Backblaze denies every read once the account's daily cap is reached.
void PieceReader::checkDenial() {
    if (!lastServed_.isEmpty() &&
        (saysNotFound_ || server_.ask(folder_ + '/' + lastServed_).presence == Presence::Denied))
        throw Refusal(
            Fault::Step::Path,
            "the server has begun to deny reads (HTTP 403, AccessDenied); the account may have reached a daily cap",
            true);
}

std::optional<QStringList> PieceReader::list(const QString& name) {
    std::optional<QStringList> names = server_.list(folder_ + '/' + name);
    saysNotFound_ |= names.has_value();
    return names;
}

std::optional<ReadPiece> PieceReader::readBuried(const QString& name) {
    constexpr std::size_t mostTried = 8;
    std::vector<RemoteFolder::Version> versions = server_.versionsOf(folder_ + '/' + name);
    // A thief may add any number of versions, so both ends are tried. A piece with one version has nothing below it.
    if (versions.size() > 2 * mostTried)
        versions.erase(versions.begin() + mostTried, versions.end() - mostTried);
    for (std::size_t index = versions.size(); index > 0 && versions.size() > 1; --index) {
        if (ReadPiece piece = open(name, download(name, versions[index - 1].id).value_or("")); piece.isWhole())
            return piece;
    }
    return std::nullopt;
}

std::optional<QByteArray> PieceReader::downloadPatiently(const QString& name) {
    for (const Duration pause : {300ms, 1000ms}) {
        try {
            return download(name);
        } catch (const Fault& fault) {
            const auto* refusal = dynamic_cast<const Refusal*>(&fault);
            const bool mayPass = refusal ? !refusal->permanent : fault.step() == Fault::Step::Stream;
            if (!mayPass || failuresInARow_ > 0)
                throw;
        }
        if (!pauseUntil(now() + pause, server_.stop()))
            throw Stopped();
    }
    return download(name);
}

ReadPiece PieceReader::open(const QString& name, const QByteArray& bytes) try {
    const BackupSeal seal = keys_->of(bytes);
    return {ReadPiece::State::Whole, {}, seal.open(name, bytes), seal.encrypts()};
} catch (const WrongPassphrase& wrong) {
    return {ReadPiece::State::Locked, wrong.what(), {}, true};
} catch (const Fault& fault) {
    return {ReadPiece::State::Damaged, bytes.isEmpty() ? "it is empty" : fault.what()};
}

ReadPiece PieceReader::giveUpOnPiece(const std::exception_ptr& error) {
    lastRefusal_ = error;
    ++failuresInARow_;
    if (failuresInARow_ >= mostFailuresInARow)
        std::rethrow_exception(error);
    return {ReadPiece::State::Unavailable, explainRequest(error)};
}

ReadPiece PieceReader::read(const QString& name) {
    std::optional<QByteArray> bytes;
    try {
        bytes = downloadPatiently(name);
    } catch (const Archived& archived) {
        lastRefusal_ = std::current_exception();
        return {ReadPiece::State::Unavailable, archived.what()};
    } catch (const WrongRegion&) {
        throw;
    } catch (const Fault& fault) {
        const bool mayBeThisPiece = fault.step() == Fault::Step::Path || fault.step() == Fault::Step::Stream;
        if (!hasServed_ && !mayBeThisPiece)
            throw;
        return giveUpOnPiece(std::current_exception());
    } catch (const TimeoutError&) {
        if (!hasServed_)
            throw;
        return giveUpOnPiece(std::current_exception());
    }
    failuresInARow_ = 0;
    if (!bytes)
        return wasDenied_ ? ReadPiece{.why = "it is missing, or this login may not read it", .isDenied = true}
                          : ReadPiece();
    ReadPiece piece = open(name, *bytes);
    if (!piece.isWhole() && readsOlderVersions)
        piece = readBuried(name).value_or(piece);
    const bool isStrange = !piece.isWhole() && (bytes->isEmpty() || !BackupSeal::mayBeginWith(*bytes));
    hasServed_ |= !isStrange;
    lastServed_ = name;
    strangeReplies_ += isStrange ? 1 : 0;
    if (!hasServed_ && strangeReplies_ >= mostStrangeReplies)
        throw Refusal(Fault::Step::Path,
                      "the server answers every request with a page that is no part of a backup; check the address",
                      true);
    return piece;
}

backupNames::NewestSettings PieceReader::readDays() try {
    constexpr qsizetype mostBytes = 10'000;
    QByteArray text;
    const Presence presence = server_.get(folder_ + '/' + backupNames::days, [&](QByteArrayView more) {
        if (text.append(more).size() > mostBytes)
            throw Refusal(Fault::Step::Stream, "it is far too large", true);
    });
    hasDeclined_ |= presence == Presence::Denied || presence == Presence::Untold;
    const auto newest = backupNames::parseDays(text);
    hasServed_ |= newest.has_value();
    return newest.value_or(backupNames::NewestSettings());
} catch (const Refusal& refusal) {
    hasDeclined_ |= refusal.step() == Fault::Step::Login;
    return {}; // days.txt is only a hint.
}

} // namespace watchpost
