#include "camera/retention/age_rule.h"

namespace watchpost {

Term AgeRule::agreedTerm(const CameraFiles& camera) const {
    if (camera.demo)
        return round_.rules.termOf({});
    const auto stored = round_.agreed.terms.find(camera.folder);
    return stored != round_.agreed.terms.end() ? stored->second : unlimited;
}

/// A camera that the settings do not name keeps its term. If it never had one, the station's is proposed, unless the
/// settings name no camera at all, and so are not this archive's.
Term AgeRule::wantedTerm(const CameraFiles& camera) const {
    const RetentionRules& rules = round_.rules;
    const bool followsStation = !round_.agreed.terms.contains(camera.folder) && !rules.cameras.empty();
    return rules.cameras.contains(camera.id) || followsStation ? rules.termOf(camera.id) : agreedTerm(camera);
}

/// A folder with no stored term shows by its oldest file whether this term was already in use.
bool AgeRule::keptItsTermUntilNow(const CameraFiles& camera, Term term) const {
    // An index that was rebuilt can only guess when the last run ended.
    const qint64 slack = toMilliseconds(round_.clock.wasRebuilt() ? 24h : 1min);
    const qint64 cutoff = round_.clock.earlierBy(term + slack, round_.clock.endOfLastRun());
    OldestFiles files(round_.inventory, {camera.id}, false);
    for (auto file = files.next(); file && file->made < cutoff; file = files.next()) {
        if (!round_.isProtected(*file))
            return false;
    }
    return true;
}

void AgeRule::adoptHarmlessTerms() {
    const std::vector<CameraFiles>& cameras = round_.inventory.cameras;
    for (const auto& [id, ownDays] : round_.rules.cameras) {
        const Term wanted = round_.rules.termOf(id);
        const auto camera = std::ranges::find(cameras, id, &CameraFiles::id);
        if (camera == cameras.end() && round_.inventory.diskIsMissing)
            continue; // The camera's files may be on that disk.
        const auto [stored, isFirst] = round_.agreed.terms.try_emplace(safeName(id), unlimited);
        const bool hasFiles = std::ranges::any_of(
            cameras, [folder = safeName(id)](const CameraFiles& one) { return one.folder == folder && one.bytes > 0; });
        const bool wasInUse = isFirst && camera != cameras.end() && keptItsTermUntilNow(*camera, wanted);
        if (wanted > stored->second || !hasFiles || wasInUse)
            stored->second = wanted;
    }
}

qint64 AgeRule::agreedCutoff(const CameraFiles& camera) const {
    const Term term = std::max(agreedTerm(camera), wantedTerm(camera));
    return round_.clock.earlierBy(term, round_.clock.now(), round_.state.absencesBelievedTo);
}

bool AgeRule::wasOverdueWhenFound(const StoredFile& file, Term term) const {
    return file.found > round_.state.foundFilesAgreedTo && file.made < round_.clock.earlierBy(term, file.found);
}

void AgeRule::eraseOverdue() {
    for (const CameraFiles& camera : round_.inventory.cameras) {
        const Term term = wantedTerm(camera);
        const qint64 cutoff = camera.demo ? round_.clock.earlierBy(term, round_.clock.now()) : agreedCutoff(camera);
        OldestFiles files(round_.inventory, {camera.id}, false);
        for (auto file = files.next(); file && file->made < cutoff && !round_.isFull(); file = files.next()) {
            if (!round_.isProtected(*file) && (camera.demo || !wasOverdueWhenFound(*file, term)))
                round_.erase(*file, ledger::Fate::TooOld);
        }
    }
}

void AgeRule::findHeld(HeldFiles& held) const {
    const ArchiveClock& clock = round_.clock;
    for (const CameraFiles& camera : round_.inventory.cameras) {
        const Term term = wantedTerm(camera);
        const qint64 cutoff = clock.earlierBy(term, clock.now());
        const qint64 mayGoBefore = agreedCutoff(camera);
        const bool clockMatters = cutoff != clock.earlierBy(term, clock.now(), round_.state.absencesBelievedTo);
        OldestFiles files(round_.inventory, {camera.id}, false);
        for (auto file = files.next(); file && file->made < cutoff && !camera.demo; file = files.next()) {
            const bool early = file->made >= mayGoBefore;
            const bool restored = wasOverdueWhenFound(*file, term);
            if (round_.isProtected(*file) || (!early && !restored))
                continue;
            held.add(*file);
            if (restored)
                held.notice.foundFiles = std::max(held.notice.foundFiles.value_or(0), file->found);
            if (early && term < agreedTerm(camera) && held.notice.terms.empty())
                held.notice.terms = shorterTerms();
            if (early && clockMatters)
                held.notice.absences = clock.lastAbsenceNotedAt();
        }
    }
}

std::map<QString, Term> AgeRule::shorterTerms() const {
    std::map<QString, Term> terms;
    for (const CameraFiles& camera : round_.inventory.cameras) {
        if (wantedTerm(camera) < agreedTerm(camera))
            terms[camera.folder] = wantedTerm(camera);
    }
    return terms;
}

} // namespace watchpost
