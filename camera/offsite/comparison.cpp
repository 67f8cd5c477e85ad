#include "camera/offsite/comparison.h"

namespace watchpost {
namespace {

constexpr Milliseconds firstQuestionAfter = 1min;
constexpr Milliseconds rarestQuestion = 14 * 24h;
/// A missing copy is given up after this time, which is longer than a server's disk stays unmounted, or its bill
/// unpaid.
constexpr Milliseconds givenUpAfter = 90 * 24h;
/// This many missing files are a trouble. One or two may be bad luck.
constexpr qint64 manyMissing = 3;

/// A server's rule takes the files that it has had longest, after a day at least, and in no exact order.
bool looksLikeExpiry(const copies::Details& details) {
    return details.sentAgo > 20h && details.sentAfterOldest && *details.sentAfterOldest < 48h;
}

Remedy remedyForLack(const CopyFacts& facts) {
    const copies::Details& details = facts.details;
    const bool isWanted = facts.isProtected || !facts.isPastTerm;
    if (details.absentFor > givenUpAfter && !facts.isProtected && !(details.isHere && isWanted))
        return {Remedy::Kind::Forget};
    const bool sendsAgain = details.isHere && isWanted && (details.timesAbsent == 0 || facts.serverKeepsFiles);
    return {sendsAgain ? Remedy::Kind::SendAgain : Remedy::Kind::AskAgain,
            std::min<Milliseconds>(firstQuestionAfter * (qint64{1} << (2 * std::min(details.timesAbsent, 10))),
                                   rarestQuestion),
            facts.isLivePart || !isWanted || looksLikeExpiry(details)};
}

} // namespace

Seen seenIn(RemoteFolder::Answer answer, const StoredFile& file, bool canRead) {
    if (answer.presence == Presence::Absent || (answer.presence == Presence::Denied && canRead))
        return Seen::Lacking;
    if (answer.presence != Presence::There)
        return Seen::Untold;
    // A live part may have grown after the backup that told of it.
    const bool fits = answer.bytes == file.bytes || (file.kind == FileKind::LivePart && answer.bytes > 0);
    return fits || answer.bytes < 0 ? Seen::Whole : Seen::Lacking;
}

Remedy compare(const CopyFacts& facts) {
    if (facts.isExpired && facts.isProtected)
        return {Remedy::Kind::Keep};
    if (facts.isExpired)
        return {facts.isKeptByAnother ? Remedy::Kind::Leave : Remedy::Kind::Delete};
    switch (facts.seen) {
    case Seen::Whole:
        return {Remedy::Kind::Confirm};
    case Seen::Lacking:
        return remedyForLack(facts);
    case Seen::Untold: // A server's silence does not undo an earlier "absent".
        if (facts.details.absentFor > givenUpAfter && facts.isPastTerm && !facts.isProtected)
            return {Remedy::Kind::Forget};
        return facts.details.timesAbsent > 0 ? Remedy{Remedy::Kind::AskAgain, 24h, true}
                                             : Remedy{Remedy::Kind::Unconfirm};
    case Seen::NotAsked:
        break;
    }
    return {};
}

QString troubleOf(const copies::Shortfall& shortfall, const QString& refusal) {
    if (shortfall.newlyMissing >= manyMissing)
        return "the server lacks files that it had taken; those that are still here are sent again";
    if (shortfall.undeletable > 0)
        return "the server refuses to delete, so keep_days frees no room there" +
               (refusal.isEmpty() ? "" : ": " + refusal);
    return {};
}

} // namespace watchpost
