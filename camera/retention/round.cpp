#include "camera/retention/round.h"

namespace watchpost {

void HeldFiles::add(const StoredFile& file) {
    if (file.id >= 0)
        ids.insert(file.id);
    amount = {amount.files + 1, amount.bytes + file.bytes, amount.footageMs + file.end - file.start};
    // A range must have a length, and a snapshot has none.
    const TimeRange own{file.start, std::max(file.end, file.start + 1)};
    TimeRange& range = ranges.try_emplace(file.camera, own).first->second;
    range = {std::min(range.from, own.from), std::max(range.to, own.to)};
}

bool Round::isProtected(const StoredFile& file) {
    ++filesLookedAt;
    return cover_.holds(file);
}

bool Round::erase(const StoredFile& file, ledger::Fate why) {
    if (!inventory.erase(file, why))
        return false;
    countAsFree(file, file.bytes);
    return true;
}

qint64 Round::cutDown(const StoredFile& file, Tier tier, ledger::Fate why) {
    const qint64 freed = inventory.cutDown(file, tier, why);
    rewritten_ += freed != 0 && freed != file.bytes ? 1 : 0;
    std::ranges::find(inventory.cameras, file.camera, &CameraFiles::id)->hasCutFiles = true;
    countAsFree(file, freed);
    return freed;
}

void Round::protect(const std::vector<ProtectedRange>& ranges) {
    inventory.protect(ranges);
    cover_ = protection::Cover(inventory.protectedRanges);
}

void Round::expire(const StoredFile& copy) {
    inventory.expire(copy);
    erased_.insert(copy.id);
}

void Round::countAsFree(const StoredFile& file, qint64 bytes) {
    erased_.insert(file.id);
    CameraFiles& camera = *std::ranges::find(inventory.cameras, file.camera, &CameraFiles::id);
    camera.bytes -= bytes;
    inventory.disks[camera.disk].freeBytes += bytes;
    inventory.disks[camera.disk].freeInodes += bytes == file.bytes ? 1 : 0;
}

const CameraFiles& Round::cameraOf(const StoredFile& file) const {
    return *std::ranges::find(inventory.cameras, file.camera, &CameraFiles::id);
}

qint64 Round::archiveBytes() const {
    qint64 bytes = 0;
    for (const CameraFiles& camera : inventory.cameras)
        bytes += camera.bytes;
    return bytes;
}

} // namespace watchpost
