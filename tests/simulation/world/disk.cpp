#include "tests/simulation/world/disk.h"

#include "tests/simulation/world/world.h"

#include <QScopedValueRollback>

#include <fstream>
#include <sqlite3.h>

namespace watchpost::simulated {
namespace {

namespace fs = std::filesystem;

constexpr qint64 diskBytes = 1'000'000'000'000;
constexpr Time slowSync = 1500ms;
constexpr Time slowWrite = 20ms;

/// Only the thread that runs the simulation has a disk.
thread_local constinit Disk* mountedDisk = nullptr;

} // namespace

void Disk::mount(const QString& folder) {
    folder_ = folder.toStdString();
    struct stat entry{};
    stat(folder_.c_str(), &entry);
    device_ = entry.st_dev;
    mountedDisk = this;
    // SQLite sleeps while another connection holds a lock, which another simulated thread must get the turn to release.
    sqlite3_vfs_find(nullptr)->xSleep = [](sqlite3_vfs*, int microseconds) {
        if (Disk* disk = ofCaller(); disk && disk->world_.simulation.isOnThread())
            disk->world_.pause(Time((microseconds / 1000) + 1), {});
        return microseconds;
    };
}

Disk::~Disk() { mountedDisk = nullptr; }

Disk* Disk::ofCaller() {
    Disk* disk = mountedDisk;
    if (!disk || disk->isBusy_ || disk->world_.hasProcessEnded)
        return nullptr;
    const Runtime* runtime = Runtime::currentOrNull();
    return runtime && (disk->world_.simulation.isOnThread() || runtime->runningTask()) ? disk : nullptr;
}

int Disk::admit(Call call, bool mayWait) {
    if (!world_.simulation.isOnThread()) {
        if (call != Call::Read)
            world_.verdict.fail("nothing blocks the GUI thread",
                                "the task " + currentTask().name() + " writes to the disk");
        return 0;
    }
    if (trap && (call == Call::Name || !trap->countsOnlyNames) && --trap->callsLeft <= 0) {
        const QScopedValueRollback busy(isBusy_, true);
        return std::exchange(trap, std::nullopt)->spring();
    }
    if (mayWait && world_.holds(Fact::DiskSlow))
        world_.pause(call == Call::Sync ? slowSync : slowWrite, {});
    if (mayWait)
        world_.pauseWhile([this] { return world_.holds(Fact::DiskHung); }, {});
    return call != Call::Read && world_.holds(Fact::DiskBroken) ? EIO : 0;
}

int Disk::admitWrite(int descriptor, const struct stat& file, off_t offset, std::string_view bytes) {
    // SQLite writes single bytes to its shared memory under a mutex of its own, which no simulated thread may wait
    // with.
    if (const int error = admit(Call::Write, bytes.size() > 1); error != 0 || world_.hasProcessEnded)
        return error;
    const qint64 growth = std::max<qint64>(offset + std::ssize(bytes) - file.st_size, 0);
    if (growth > freeBytes()) {
        world_.verdict.reach("the disk is full");
        return ENOSPC;
    }
    crowdedFreeBytes_ -= growth;
    const QScopedValueRollback busy(isBusy_, true);
    if (followsWrites)
        unsynced_.noteWrite(descriptor, file.st_ino, {world_.time(), offset, std::string(bytes)});
    return 0;
}

int Disk::admitTruncation(int descriptor, const struct stat& file, off_t size) {
    const int error = admit(Call::Write, false);
    const QScopedValueRollback busy(isBusy_, true);
    if (error == 0 && followsWrites)
        unsynced_.noteWrite(descriptor, file.st_ino, {world_.time(), size, std::nullopt});
    return error;
}

int Disk::admitSync(const struct stat& file) {
    // A sync covers only what was written before it began.
    const Unsynced::Mark covered = unsynced_.mark();
    const int error = admit(Call::Sync, true);
    if (error == 0 && S_ISDIR(file.st_mode))
        unsynced_.syncNames(covered);
    else if (error == 0)
        unsynced_.syncFile(file.st_ino, covered);
    return error;
}

int Disk::admitNameChange(const std::string& path) {
    struct stat file{};
    if (const int error = admit(Call::Name, !path.ends_with("-shm")); error != 0 || world_.hasProcessEnded)
        return error;
    const QScopedValueRollback busy(isBusy_, true);
    if (stat(path.c_str(), &file) == 0) {
        if (audit::isClip(path))
            world_.archive.checkDeletion(path, world_.time(), freeBytes());
        crowdedFreeBytes_ += file.st_size;
    }
    noteRenaming(path);
    return 0;
}

void Disk::noteRenaming(const std::string& path) {
    const QScopedValueRollback busy(isBusy_, true);
    if (followsWrites)
        unsynced_.noteNameChange(path, world_.time());
}

qint64 Disk::freeBytes() const {
    return world_.holds(Fact::DiskCrowded) ? std::max<qint64>(crowdedFreeBytes_, 0) : diskBytes / 2;
}

Room Disk::room(const QString& path) const {
    // A restore is tried on another computer.
    return {.path = path, .bytes = diskBytes, .freeBytes = world_.servers.isBeingRead ? diskBytes / 2 : freeBytes()};
}

void Disk::freezeFiles(bool losesPower) {
    const QScopedValueRollback busy(isBusy_, true);
    frozen_.clear();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
        if (entry.is_regular_file() && !entry.path().native().ends_with("-shm"))
            frozen_[entry.path()] = audit::contentOf(entry.path());
    }
    if (losesPower && unsynced_.takeFrom(frozen_, world_.time(), world_.dice))
        world_.verdict.reach("the power takes bytes from a file");
}

void Disk::restoreFiles() {
    std::vector<fs::path> present;
    std::ranges::copy_if(fs::recursive_directory_iterator(folder_), std::back_inserter(present),
                         [](const fs::directory_entry& entry) { return entry.is_regular_file(); });
    for (const fs::path& path : present)
        fs::remove(path);
    for (const auto& [path, bytes] : std::exchange(frozen_, {})) {
        fs::create_directories(fs::path(path).parent_path());
        std::ofstream(path, std::ios::binary) << bytes;
    }
}

} // namespace watchpost::simulated
