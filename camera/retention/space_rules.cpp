#include "camera/retention/space_rules.h"

#include "camera/base/fault.h"

namespace watchpost {
namespace {

/// When others have filled the disk, deleting each recording as it is made would help nobody.
constexpr qint64 newestSpared = toMilliseconds(10min);
/// A file that has been copied back is wanted, so for this long it is deleted after the other files.
constexpr qint64 restoredSpared = toMilliseconds(24h);
/// The archive may shrink by one part in this many without a word, since free space is never quite steady.
constexpr qint64 toleratedPart = 20;
constexpr qint64 shrinkingToldFor = toMilliseconds(1h);
/// A file that goes at less than this share of its term has been cut short.
constexpr double nearlyItsTerm = 0.9;

QString protectionLeavesNoRoom(qint64 protectedBytes) {
    return "protected ranges take " + formatSize(protectedBytes) +
           " and leave no room for new recordings; release some in Review, or allow more space";
}

} // namespace

SpaceRules::SpaceRules(Round& round, qint64 recordedBytes) : round_(round), recordedBytes_(recordedBytes) {
    round.state.shrinkage -= recordedBytes;
}

std::vector<FileList> SpaceRules::listsOn(std::optional<std::size_t> disk, bool waiting) const {
    std::vector<FileList> lists;
    for (const CameraFiles& camera : round_.inventory.cameras) {
        for (const Tier tier : allTiers) {
            if ((!disk || camera.disk == *disk) && (tier == Tier::Everything || camera.hasCutFiles))
                lists.push_back({camera.id, waiting, tier});
        }
    }
    return lists;
}

bool SpaceRules::goesFirst(const QString& camera, Tier tier) const {
    return tier == Tier::Everything && round_.rules.cameras.contains(camera) && round_.rules.hasTiers(camera);
}

qint64 SpaceRules::forEachInTurn(std::optional<std::size_t> disk, const Visit& visit) {
    enum class Turn : std::uint8_t { Quiet, Sent, Restored, Waiting };
    const qint64 now = round_.clock.now();
    qint64 protectedBytes = 0;
    for (const Turn turn : {Turn::Quiet, Turn::Sent, Turn::Restored, Turn::Waiting}) {
        std::vector<FileList> lists = listsOn(disk, turn == Turn::Waiting);
        if (turn <= Turn::Sent)
            std::erase_if(lists, [&](const FileList& list) {
                return goesFirst(list.camera, list.tier) != (turn == Turn::Quiet);
            });
        OldestFiles files(round_.inventory, lists);
        while (const auto file = files.next()) {
            // A small `max_gb` must hold even if all footage is new, unless protected files have taken its room.
            if (file->made > now - newestSpared && (disk || protectedBytes > 0))
                break;
            const bool restored = file->found > std::max(now - restoredSpared, file->made + restoredSpared);
            const bool itsTurn = turn == Turn::Waiting || restored == (turn == Turn::Restored);
            if (round_.isProtected(*file))
                protectedBytes += turn == Turn::Restored ? 0 : file->bytes;
            else if (itsTurn && !round_.wasErased(*file) && !visit(*file, turn == Turn::Waiting))
                return protectedBytes;
        }
    }
    return protectedBytes;
}

/// Returns whether the round may delete more.
bool SpaceRules::take(const StoredFile& file, bool waiting, ledger::Fate why) {
    if (!waiting && goesFirst(file.camera, file.tier)) {
        const qint64 freed = round_.cutDown(file, Tier::Events, why);
        round_.state.shrinkage += freed;
        if (freed > 0)
            noteAgeOf(file, Tier::Everything);
    } else if (round_.erase(file, why)) {
        round_.state.shrinkage += file.bytes;
        noteAgeOf(file, Tier::Events);
        if (waiting)
            unsent.push_back(file);
    }
    return !round_.isFull();
}

void SpaceRules::noteAgeOf(const StoredFile& file, Tier tier) {
    const Term term = round_.rules.termOf(file.camera, tier);
    if (term == unlimited || !round_.rules.asksForTermOf(file.camera, tier))
        return;
    const qint64 age = round_.clock.ageOf(file.made);
    if (static_cast<double>(age) < nearlyItsTerm * static_cast<double>(term))
        round_.state.cutShort = {age, term};
}

qint64 SpaceRules::shortOfMargin(std::size_t disk) const {
    const qint64 margin = round_.rules.freeBytes();
    const qint64 borrowed =
        disk == 0 ? std::min(round_.inventory.stagedBytes + round_.inventory.cachedBytes, margin / 2) : 0;
    return margin > 0 ? margin - borrowed - round_.inventory.disks[disk].freeBytes : 0;
}

qint64 SpaceRules::overSize() const {
    return round_.rules.mostGigabytes > 0
               ? round_.archiveBytes() + round_.inventory.openBytes - round_.rules.mostBytes()
               : 0;
}

bool SpaceRules::lacksRoomToRecord(const Room& disk) const {
    constexpr qint64 roundsAhead = 6;
    const qint64 margin = round_.rules.freeBytes();
    const qint64 needed = std::min(margin / 2, std::max(disk.bytesForRecording(), roundsAhead * recordedBytes_));
    return margin > 0 && (disk.freeBytes < needed || disk.freeInodes < disk.inodesForRecording());
}

void SpaceRules::keepRecordingPossible() {
    RetentionState& state = round_.state;
    const qint64 before = state.shrinkage;
    for (std::size_t index = 0; const Room& disk : round_.inventory.disks) {
        if (lacksRoomToRecord(disk) && !round_.isFull())
            forEachInTurn(index, [&](const StoredFile& file, bool waiting) {
                return take(file, waiting, ledger::Fate::NoRoom) && lacksRoomToRecord(disk);
            });
        ++index;
    }
    if (state.shrinkage > before && state.shrinkage > round_.archiveBytes() / toleratedPart) {
        state.shrankAt = round_.clock.now();
        state.shrinkage = 0;
    }
}

bool SpaceRules::canReachMargin(std::size_t disk) {
    const Room& room = round_.inventory.disks[disk];
    qint64 missing = shortOfMargin(disk);
    qint64 protectedBytes = 0;
    if (missing <= round_.archiveBytes())
        protectedBytes = forEachInTurn(disk, [&](const StoredFile& file, bool) {
            missing -= file.bytes;
            return missing > 0;
        });
    if (missing > protectedBytes)
        unreachableMargin_ = QString("only %1 is free on the disk of %2, and deleting old recordings would not free "
                                     "the %3 of min_free_gb, so none is deleted for that; lower it, or make room")
                                 .arg(formatSize(room.freeBytes), room.path, formatSize(round_.rules.freeBytes()));
    else if (missing > 0)
        blockedByProtection_ = protectionLeavesNoRoom(protectedBytes);
    return missing <= 0;
}

/// `max_gb` comes last, since what goes for a margin counts towards it too.
std::vector<SpaceRules::Excess> SpaceRules::excesses() {
    std::vector<Excess> all;
    qint64 overSizeStill = overSize();
    for (std::size_t disk = 0; disk < round_.inventory.disks.size(); ++disk) {
        if (shortOfMargin(disk) > 0 && canReachMargin(disk))
            overSizeStill -= all.emplace_back(shortOfMargin(disk), disk).bytes;
    }
    if (overSizeStill > 0)
        all.push_back({overSizeStill});
    return all;
}

/// Returns by how much the archive would have shrunk, once the limits had all that they ask for.
qint64 SpaceRules::unexplained(const std::vector<Excess>& all) const {
    qint64 bytes = round_.state.shrinkage;
    for (const Excess& excess : all)
        bytes += excess.bytes;
    return bytes;
}

bool SpaceRules::limitsAreStricter() const {
    const std::optional<AgreedRules::Space>& agreed = round_.agreed.space;
    return agreed && round_.rules.allowsLessSpaceThan(
                         {.mostGigabytes = agreed->mostGigabytes, .freeGigabytes = agreed->freeGigabytes});
}

qint64 SpaceRules::tolerance(const std::vector<Excess>& all) const {
    if (limitsAreStricter())
        return 0;
    const qint64 usual = round_.archiveBytes() / toleratedPart;
    if (!all.back().disk)
        return usual;
    // A folder with no stored limits may have been filled with no margin at all, and the usual margin is no surprise.
    const qint64 usualMargin = RetentionRules::of({}).freeBytes();
    const qint64 atFirstStart = round_.agreed.space ? 0 : std::min(usualMargin, round_.archiveBytes() / 2);
    return std::max(usual + round_.inventory.indexBytes, atFirstStart);
}

void SpaceRules::eraseForLimits() {
    RetentionState& state = round_.state;
    const std::vector<Excess> all = excesses();
    const bool holds = !all.empty() && unexplained(all) > tolerance(all);
    for (const Excess& excess : all) {
        const auto isOver = [&] { return (excess.disk ? shortOfMargin(*excess.disk) : overSize()) > 0; };
        const auto why = excess.disk ? ledger::Fate::NoRoom : ledger::Fate::OverSize;
        const qint64 protectedBytes = forEachInTurn(excess.disk, [&](const StoredFile& file, bool waiting) {
            // While the rest is held, an old file goes only once new footage has taken as much room.
            const bool mayGo = !holds || file.bytes <= -state.shrinkage;
            return isOver() && !round_.isFull() && mayGo && take(file, waiting, why);
        });
        if (protectedBytes > round_.rules.mostBytes() && !excess.disk && !round_.isFull())
            blockedByProtection_ = protectionLeavesNoRoom(protectedBytes);
        if (holds && excess.disk && !limitsAreStricter())
            marginTaken_ = QString("something else has taken room on the disk of %1, which has only %2 free")
                               .arg(round_.inventory.disks[*excess.disk].path,
                                    formatSize(round_.inventory.disks[*excess.disk].freeBytes));
    }
    if (round_.isFull())
        return;
    if (!round_.agreed.space) // The first start is over, whatever has come of it.
        round_.agreed.space = AgreedRules::Space();
    if (holds)
        return;
    state.shrinkage = std::max<qint64>(state.shrinkage, 0);
    round_.agreed.space->mostGigabytes = round_.rules.mostGigabytes;
    if (unreachableMargin_.isEmpty())
        round_.agreed.space->freeGigabytes = round_.rules.freeGigabytes;
}

void SpaceRules::findHeld(HeldFiles& held) {
    const std::vector<Excess> all = excesses();
    if (all.empty() || unexplained(all) <= tolerance(all))
        return;
    qint64 goingAnyway = held.amount.bytes;
    for (const Excess& excess : all) {
        qint64 missing = excess.bytes - goingAnyway;
        goingAnyway = std::max<qint64>(-missing, 0);
        forEachInTurn(excess.disk, [&](const StoredFile& file, bool) {
            if (missing > 0 && !held.ids.contains(file.id)) {
                held.add(file);
                missing -= file.bytes;
                held.notice.space = {round_.rules.mostGigabytes, round_.rules.freeGigabytes};
                held.notice.spaceBytes = unexplained(all);
            }
            return missing > 0;
        });
    }
}

QString SpaceRules::alarm() const {
    if (!unsent.empty())
        return "for lack of space, files were deleted before they were uploaded";
    if (!blockedByProtection_.isEmpty())
        return blockedByProtection_;
    for (const Room& disk : round_.inventory.disks) {
        if (disk.isFull() && !round_.isFull())
            return disk.whyFull();
    }
    return {};
}

QString SpaceRules::warning() const {
    const RetentionState& state = round_.state;
    if (state.shrankAt && round_.clock.now() - *state.shrankAt < shrinkingToldFor)
        return (round_.inventory.stagedBytes > 0 ? "an export that is being downloaded" : "something else") +
               QString(" is filling the disk, and old recordings are being deleted so that recording can go on");
    if (!marginTaken_.isEmpty())
        return marginTaken_;
    if (!unreachableMargin_.isEmpty())
        return unreachableMargin_;
    if (!state.cutShort)
        return {};
    const bool isOfKeepDays = std::ranges::any_of(round_.rules.cameras, [&](const auto& camera) {
        return round_.rules.termOf(camera.first) == state.cutShort->term;
    });
    return QString("there is room for only %1 of footage, and %2 asks for %3; allow more space, or lower it")
        .arg(formatDuration(Milliseconds(state.cutShort->age)), isOfKeepDays ? "keep_days" : "keep_quiet_days",
             formatDuration(Milliseconds(state.cutShort->term)));
}

} // namespace watchpost
