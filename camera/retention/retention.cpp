#include "camera/retention/retention.h"

#include "camera/base/fault.h"
#include "camera/retention/age_rule.h"
#include "camera/retention/space_rules.h"

namespace watchpost {
namespace {

/// A cause that comes this soon after a notice joins the notice, and the day starts again. A later cause gets the next
/// notice, or causes that keep coming would keep every file for ever.
constexpr Milliseconds noticeOpenFor = 1h;
/// A round that has had to look at this many held or protected files is repeated only once a minute.
constexpr qint64 costlyRound = 5000;
constexpr qint64 restAfterCostlyRound = toMilliseconds(1min);
/// A copy that has been sent late may lie among the protected copies that rounds pass over.
constexpr qint64 lookAtProtectedEvery = toMilliseconds(6h);

HeldFiles heldBy(Round& round, SpaceRules& space, bool forAge) {
    HeldFiles held;
    if (forAge)
        AgeRule(round).findHeld(held);
    space.findHeld(held);
    return held;
}

bool covers(const Notice& given, const Notice& wanted) {
    const auto wasAnnounced = [&](const auto& term) {
        return given.terms.contains(term.first) && given.terms.at(term.first) <= term.second;
    };
    // The excess of a limit changes a little with each round.
    const bool sameSpace = !wanted.space || (given.space == wanted.space && wanted.spaceBytes < 2 * given.spaceBytes);
    return std::ranges::all_of(wanted.terms, wasAnnounced) && wanted.absences <= given.absences &&
           wanted.foundFiles <= given.foundFiles && sameSpace;
}

} // namespace

QString Swept::noticeInWords() const {
    if (!notice)
        return {};
    QStringList causes;
    if (!notice->terms.empty())
        causes << "keep_days is shorter than these files were kept for until now";
    if (notice->absences)
        causes << "Watchpost was off for more than a day, or the clock has jumped";
    if (notice->foundFiles && causes.isEmpty())
        causes << "they were already past keep_days when they were copied here, or when their uplink was removed";
    if (notice->space)
        causes << "max_gb or min_free_gb asks for more room than new footage has taken";
    return QString("%1 will be deleted after %2 more of running, because %3")
        .arg(held.inWords(), formatDuration(noticeLeft), causes.join(", and "));
}

void Retention::skipProtectedUnlessDue(Round& round) {
    const bool isUnchanged = lastFullRound_ && lastFullRound_->protectedRanges == round.inventory.protectedRanges;
    if (isUnchanged && round.clock.now() < protectedLookedAt_ + lookAtProtectedEvery)
        round.protectedUpTo = protectedUpTo_;
    else
        protectedLookedAt_ = round.clock.now();
}

Swept Retention::sweep(Inventory& inventory, const ArchiveClock& clock, const Input& input) {
    Round round(inventory, clock, input.rules, agreed, state);
    SpaceRules space(round, input.recordedBytes);
    if (state.notice)
        state.noticeLeft = std::max(state.noticeLeft - input.ran, 1ms);
    if (noticeAge_)
        *noticeAge_ += input.ran;

    Swept swept;
    if (!input.indexIsComplete || mayRest(round, input)) {
        space.keepRecordingPossible();
        swept = lastFullRound_ ? lastFullRound_->outcome : Swept();
        swept.alarm = space.alarm().isEmpty() ? swept.alarm : space.alarm();
    } else {
        skipProtectedUnlessDue(round);
        if (input.deletesForAge)
            AgeRule(round).adoptHarmlessTerms();
        takeAnswer(round, input, swept);
        if (input.deletesForAge)
            AgeRule(round).eraseOverdue();
        space.keepRecordingPossible();
        space.eraseForLimits();
        // A round that may not judge by age cannot tell whether the announced deletion is still to come.
        const bool keepsNotice =
            !input.deletesForAge && state.notice && lastFullRound_ && input.rules == lastFullRound_->rules;
        if (!round.isFull() && !keepsNotice) {
            const HeldFiles held = heldBy(round, space, input.deletesForAge);
            announce(held.notice);
            reviewCutShort(round);
            swept.held = held.amount;
        } else if (state.notice && lastFullRound_) {
            swept.held = lastFullRound_->outcome.held;
        }
        swept.notice = swept.held.files > 0 ? state.notice : std::nullopt;
        protectedUpTo_ = round.protectedUpTo;
        swept.alarm = space.alarm();
        swept.warning = space.warning();
        const bool rests = round.filesLookedAt > costlyRound && !round.isFull();
        lastFullRound_ = {input.rules,
                          inventory.protectedRanges,
                          rests ? clock.now() + restAfterCostlyRound : 0,
                          {.held = swept.held, .notice = swept.notice, .alarm = swept.alarm, .warning = swept.warning}};
    }
    swept.noticeLeft = state.noticeLeft;
    swept.unsent = space.unsent;
    swept.more = round.isFull();
    return swept;
}

bool Retention::mayRest(const Round& round, const Input& input) const {
    return lastFullRound_ && round.clock.now() < lastFullRound_->repeatAt && input.answer == Answer::None &&
           input.rules == lastFullRound_->rules && round.inventory.protectedRanges == lastFullRound_->protectedRanges;
}

/// A day without an answer is an agreement to what was announced.
void Retention::takeAnswer(Round& round, const Input& input, Swept& swept) {
    withdrawWhatIsNoLongerWanted(round);
    if (input.answer == Answer::None && (!state.notice || state.noticeLeft > 1ms))
        return;
    Notice agreedTo = state.notice.value_or(Notice());
    if (input.answer != Answer::None) {
        SpaceRules space(round, 0);
        const HeldFiles held = heldBy(round, space, input.deletesForAge);
        swept.answered = held.amount;
        agreedTo = held.notice;
        if (input.answer == Answer::DeleteNow && input.deletesForAge)
            agreedTo.terms = AgeRule(round).shorterTerms();
        if (input.answer == Answer::Keep) {
            std::vector<ProtectedRange> ranges;
            ranges.reserve(held.ranges.size());
            for (const auto& [camera, range] : held.ranges)
                ranges.push_back({camera, range, "Kept from a held deletion"});
            round.protect(ranges);
            agreedTo.space.reset(); // The limits would take other files in their place, which needs a new notice.
        }
    }
    agreeTo(agreedTo);
    swept.noticeEnded = state.notice.has_value();
    state.notice.reset();
}

/// A term that has been taken back, even for a moment, has not had its day of notice.
void Retention::withdrawWhatIsNoLongerWanted(Round& round) {
    if (!state.notice)
        return;
    const std::map<QString, Term> wanted = AgeRule(round).shorterTerms();
    std::erase_if(state.notice->terms, [&](const auto& term) { return !wanted.contains(term.first); });
    for (auto& [folder, term] : state.notice->terms)
        term = std::max(term, wanted.at(folder));
}

void Retention::agreeTo(const Notice& notice) {
    for (const auto& [folder, term] : notice.terms)
        agreed.terms[folder] = term;
    state.absencesBelievedTo = std::max(state.absencesBelievedTo, notice.absences.value_or(0));
    state.foundFilesAgreedTo = std::max(state.foundFilesAgreedTo, notice.foundFiles.value_or(0));
    if (notice.space) {
        agreed.space = notice.space;
        state.shrinkage -= notice.spaceBytes;
    }
}

void Retention::announce(const Notice& wanted) {
    if (wanted == Notice()) {
        state.notice.reset();
        state.noticeLeft = 0ms;
        return;
    }
    const bool hasRunItsCourse = !state.notice || covers(Notice(), *state.notice);
    const bool isOpen = noticeAge_ && *noticeAge_ < noticeOpenFor;
    if (hasRunItsCourse)
        noticeAge_ = 0ms;
    if (hasRunItsCourse || (isOpen && !covers(*state.notice, wanted))) {
        state.notice = wanted;
        state.noticeLeft = noticePeriod;
    }
    // What the notice announced for the limits is no longer needed, and must not serve a later cause.
    if (!wanted.space)
        state.notice->space.reset();
}

/// The warning ends when the term is no longer asked for, or the oldest file has nearly reached it.
void Retention::reviewCutShort(Round& round) {
    if (!state.cutShort)
        return;
    const Term term = state.cutShort->term;
    const bool stillShort = std::ranges::any_of(round.inventory.cameras, [&](const CameraFiles& camera) {
        const bool isOfQuiet =
            round.rules.hasTiers(camera.id) && round.rules.termOf(camera.id, Tier::Everything) == term;
        if (!round.rules.asksForTermOf(camera.id, isOfQuiet ? Tier::Everything : Tier::Events) ||
            (!isOfQuiet && round.rules.termOf(camera.id) != term))
            return false;
        OldestFiles files = isOfQuiet ? OldestFiles(round.inventory, std::vector{FileList{camera.id}})
                                      : OldestFiles(round.inventory, {camera.id}, false);
        auto oldest = files.next();
        while (oldest && round.isProtected(*oldest))
            oldest = files.next();
        // Once the archive has clearly grown again, the room that was lacking has come back.
        return !oldest || round.clock.ageOf(oldest->made) < std::min(term * 9 / 10, state.cutShort->age * 5 / 4);
    });
    if (!stillShort)
        state.cutShort.reset();
}

Deletion Retention::preview(Inventory& inventory, const ArchiveClock& clock, const RetentionRules& rules) const {
    AgreedRules agreedCopy = agreed;
    RetentionState stateCopy = state;
    Round round(inventory, clock, rules, agreedCopy, stateCopy);
    SpaceRules space(round, 0);
    return heldBy(round, space, true).amount;
}

} // namespace watchpost
