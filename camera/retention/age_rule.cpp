#include "camera/retention/age_rule.h"

namespace watchpost {

namespace {

/// The keys are stored in retention.json, so they must not change. The suffixes are in the order of `Tier`, and name
/// the footage that goes when that tier's term ends. A camera's folder has no slash in its name.
QString termKeyOf(const QString& folder, Tier tier) {
    constexpr std::array suffixes{"/quiet", "", "/objects"};
    return folder + suffixes.at(static_cast<std::size_t>(tier));
}

QString termKeyOfUplink(const QString& name) { return "/uplink/" + name; }

} // namespace

/// A tier that has never had a term of its own has the camera's term.
Term AgeRule::agreedTerm(const QString& key) const {
    const std::map<QString, Term>& terms = round_.agreed.terms;
    const auto stored = terms.find(terms.contains(key) ? key : key.section('/', 0, 0));
    return stored != terms.end() ? stored->second : unlimited;
}

/// A camera that the settings do not name keeps its terms. If it never had any, the station's terms are proposed,
/// unless the settings name no camera at all, and so do not belong to this archive.
AgeRule::Group AgeRule::groupOf(const CameraFiles& camera, Tier tier) const {
    const RetentionRules& rules = round_.rules;
    Group group{.files = {camera.id, false, tier},
                .key = termKeyOf(camera.folder, tier),
                .demo = camera.demo,
                .camera = &camera};
    group.agreed = camera.demo ? rules.termOf({}) : agreedTerm(group.key);
    const bool followsStation = !round_.agreed.terms.contains(camera.folder) && !rules.cameras.empty();
    const bool followsSettings = !camera.demo && (rules.cameras.contains(camera.id) || followsStation);
    group.wanted = followsSettings ? rules.termOf(camera.id, tier) : group.agreed;
    // A tier with no term of its own shares the camera's key.
    if (!round_.agreed.terms.contains(group.key) && (!followsSettings || group.wanted == rules.termOf(camera.id)))
        group.key = camera.folder;
    return group;
}

std::vector<AgeRule::Group> AgeRule::groups() const {
    std::vector<Group> all;
    for (const CameraFiles& camera : round_.inventory.cameras) {
        for (const Tier tier : allTiers)
            all.push_back(groupOf(camera, tier));
    }
    for (const auto& [name, days] : round_.rules.uplinkDays) {
        if (days > 0)
            all.push_back(
                {{.uplink = name}, termKeyOfUplink(name), agreedTerm(termKeyOfUplink(name)), termOfDays(days)});
    }
    return all;
}

/// For files with no stored term, the oldest file shows whether `term` was already in use.
bool AgeRule::keptItsTermUntilNow(OldestFiles files, Term term) const {
    // An index that was rebuilt can only guess when the last run ended.
    const qint64 slack = toMilliseconds(round_.clock.wasRebuilt() ? 24h : 1min);
    const qint64 cutoff = round_.clock.earlierBy(term + slack, round_.clock.endOfLastRun());
    for (auto file = files.next(); file && file->made < cutoff; file = files.next()) {
        if (!round_.isProtected(*file))
            return false;
    }
    return true;
}

void AgeRule::adoptTermsOf(const QString& cameraId) {
    const std::vector<CameraFiles>& cameras = round_.inventory.cameras;
    const bool isListed = std::ranges::count(cameras, cameraId, &CameraFiles::id) > 0;
    if (!isListed && round_.inventory.diskIsMissing)
        return; // The camera's files may be on that disk.
    const QString folder = safeName(cameraId);
    const bool hasFiles =
        std::ranges::any_of(cameras, [&](const CameraFiles& one) { return one.folder == folder && one.bytes > 0; });
    std::map<QString, Term>& terms = round_.agreed.terms;
    const bool isFirst = !terms.contains(folder);
    // The other tiers start from the term of `Events`, so that tier comes last.
    for (const Tier tier : {Tier::Everything, Tier::Objects, Tier::Events}) {
        const QString key = termKeyOf(folder, tier);
        const Term wanted = round_.rules.termOf(cameraId, tier);
        if (tier != Tier::Events && !terms.contains(key) && wanted == round_.rules.termOf(cameraId))
            continue;
        const bool wasInUse = isFirst && isListed && keptItsTermUntilNow({round_.inventory, {cameraId}, false}, wanted);
        const Term agreed = agreedTerm(key);
        terms[key] = !hasFiles || wasInUse ? wanted : std::max(agreed, wanted);
    }
}

void AgeRule::adoptHarmlessTerms() {
    for (const auto& [id, ownDays] : round_.rules.cameras)
        adoptTermsOf(id);
    for (const auto& [name, days] : round_.rules.uplinkDays) {
        const QString key = termKeyOfUplink(name);
        const Term agreed = agreedTerm(key);
        const Term wanted = termOfDays(days);
        if (wanted > agreed || (wanted < agreed && round_.inventory.filesAfter({.uplink = name}, nullptr, 1).empty()))
            round_.agreed.terms[key] = wanted;
    }
}

qint64 AgeRule::agreedCutoff(const Group& group) const {
    return round_.clock.earlierBy(group.safeTerm(), round_.clock.now(), round_.state.absencesBelievedTo);
}

bool AgeRule::wasOverdueWhenFound(const StoredFile& file, Term term) const {
    return file.found > round_.state.foundFilesAgreedTo && file.made < round_.clock.earlierBy(term, file.found);
}

OldestFiles AgeRule::filesOf(const Group& group) const {
    const auto last = round_.protectedUpTo.find(group.files.uplink);
    return {round_.inventory, {group.files}, last != round_.protectedUpTo.end() ? &last->second : nullptr};
}

/// A copy expires. A file is cut down to the next tier that is kept for longer, or else erased.
void AgeRule::giveUp(const Group& group, const StoredFile& file) {
    if (!group.camera) {
        round_.expire(file);
        return;
    }
    const auto* const longer = std::ranges::find_if(allTiers, [&](Tier tier) {
        return tier > file.tier && groupOf(*group.camera, tier).safeTerm() > group.safeTerm();
    });
    if (longer != allTiers.end())
        round_.cutDown(file, *longer, ledger::Fate::Quiet);
    else
        round_.erase(file, ledger::Fate::TooOld);
}

void AgeRule::eraseOverdue() {
    for (const Group& group : groups()) {
        // An uplink's group has no camera, but its tier is always `Everything`.
        if (group.files.tier != Tier::Everything && !group.camera->hasCutFiles)
            continue;
        const qint64 cutoff =
            group.demo ? round_.clock.earlierBy(group.wanted, round_.clock.now()) : agreedCutoff(group);
        OldestFiles files = filesOf(group);
        bool areAllProtected = !group.camera;
        for (auto file = files.next(); file && file->made < cutoff && !round_.isFull(); file = files.next()) {
            const bool isProtected = round_.isProtected(*file);
            areAllProtected &= isProtected;
            if (areAllProtected)
                round_.protectedUpTo[group.files.uplink] = *file;
            if (!isProtected && (group.demo || !wasOverdueWhenFound(*file, group.wanted)))
                giveUp(group, *file);
        }
    }
}

void AgeRule::findHeldIn(const Group& group, HeldFiles& held) const {
    const ArchiveClock& clock = round_.clock;
    const qint64 cutoff = clock.earlierBy(group.wanted, clock.now());
    const qint64 mayGoBefore = agreedCutoff(group);
    const bool clockMatters = cutoff != clock.earlierBy(group.wanted, clock.now(), round_.state.absencesBelievedTo);
    OldestFiles files = filesOf(group);
    for (auto file = files.next(); file && file->made < cutoff; file = files.next()) {
        const bool isWithinAgreedTerm = file->made >= mayGoBefore;
        const bool restored = wasOverdueWhenFound(*file, group.wanted);
        if (round_.isProtected(*file) || (!isWithinAgreedTerm && !restored))
            continue;
        held.add(*file);
        if (restored)
            held.notice.foundFiles = std::max(held.notice.foundFiles.value_or(0), file->found);
        if (isWithinAgreedTerm && group.wanted < group.agreed && held.notice.terms.empty())
            held.notice.terms = shorterTerms();
        if (isWithinAgreedTerm && clockMatters)
            held.notice.absences = clock.lastAbsenceNotedAt();
    }
}

void AgeRule::findHeld(HeldFiles& held) const {
    for (const Group& group : groups()) {
        if (!group.demo && (group.files.tier == Tier::Everything || group.camera->hasCutFiles))
            findHeldIn(group, held);
    }
}

std::map<QString, Term> AgeRule::shorterTerms() const {
    std::map<QString, Term> terms;
    for (const Group& group : groups()) {
        if (group.wanted < group.agreed)
            terms[group.key] = group.wanted;
    }
    return terms;
}

} // namespace watchpost
