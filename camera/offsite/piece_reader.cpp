#include "camera/offsite/piece_reader.h"

#include "camera/base/pause.h"
#include "camera/net/http.h"
#include "camera/offsite/server_replies.h"
#include "core/errors.h"

namespace watchpost {
namespace {

/// More than one ring of recent pieces, all of which may have met the same fate.
constexpr int mostFailuresInARow = 12;
constexpr int mostStrangeReplies = 20;

} // namespace

std::optional<QByteArray> PieceReader::download(const QString& name) {
    QByteArray bytes;
    Presence presence = Presence::There;
    try {
        presence = server_.get(folder_ + '/' + name, [&](QByteArrayView more) {
            if (bytes.append(more).size() > BackupSeal::largestPiece || !BackupSeal::mayBeginWith(bytes))
                throw EnoughCame();
        });
    } catch (const EnoughCame&) {
        return bytes;
    }
    hasDeclined_ |= presence == Presence::Denied || presence == Presence::Untold;
    return presence == Presence::There ? std::optional(bytes) : std::nullopt;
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
        if (!pauseUntil(std::chrono::steady_clock::now() + pause, server_.stop()))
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
        return {};
    const bool isStrange = bytes->isEmpty() || !BackupSeal::mayBeginWith(*bytes);
    hasServed_ |= !isStrange;
    strangeReplies_ += isStrange ? 1 : 0;
    if (!hasServed_ && strangeReplies_ >= mostStrangeReplies)
        throw Refusal(Fault::Step::Path,
                      "the server answers every request with a page that is no part of a backup; check the address",
                      true);
    return open(name, *bytes);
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
    return {}; // The file is only a hint.
}

} // namespace watchpost
