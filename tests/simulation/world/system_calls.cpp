// Takes the place of the C library's calls on files, for this program and all its libraries, and asks the simulated
// disk before each. Each function gets its real name through an assembler label, so that it clashes with no header.
#include "tests/simulation/world/disk.h"

#include <cstdarg>

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace watchpost::simulated {

int simulatedOpen(const char* path, int flags, ...) __asm__("open64");
ssize_t simulatedRead(int descriptor, void* into, size_t room) __asm__("read");
ssize_t simulatedReadAt(int descriptor, void* into, size_t room, off_t offset) __asm__("pread64");
ssize_t simulatedWrite(int descriptor, const void* bytes, size_t count) __asm__("write");
ssize_t simulatedWriteAt(int descriptor, const void* bytes, size_t count, off_t offset) __asm__("pwrite64");
int simulatedTruncate(int descriptor, off_t size) __asm__("ftruncate64");
int simulatedSync(int descriptor) __asm__("fsync");
int simulatedDataSync(int descriptor) __asm__("fdatasync");
int simulatedUnlink(const char* path) __asm__("unlink");
int simulatedRename(const char* from, const char* to) __asm__("rename");
int simulatedRenameAt(int fromFolder, const char* from, int toFolder, const char* to,
                      unsigned flags) __asm__("renameat2");
int simulatedLink(int fromFolder, const char* from, int toFolder, const char* to, int flags) __asm__("linkat");

namespace {

/// Returns whether the call may go ahead, and otherwise sets `errno`.
bool isAdmitted(int error) {
    if (error != 0)
        errno = error;
    return error == 0;
}

template <class Ask>
bool isAdmitted(int descriptor, Ask ask) {
    Disk* disk = descriptor > STDERR_FILENO ? Disk::ofCaller() : nullptr;
    struct stat file{};
    return !disk || fstat(descriptor, &file) != 0 || !disk->has(file) || isAdmitted(ask(*disk, file));
}

bool mayRead(int descriptor) {
    const Disk* disk = Disk::ofCaller();
    return !disk || !disk->trap ||
           isAdmitted(descriptor, [](Disk& own, const struct stat&) { return own.admitRead(); });
}

bool mayWrite(int descriptor, const void* bytes, size_t count, std::optional<off_t> offset) {
    return isAdmitted(descriptor, [&](Disk& disk, const struct stat& file) {
        const off_t at = offset ? *offset : lseek(descriptor, 0, SEEK_CUR);
        return disk.admitWrite(descriptor, file, at, {static_cast<const char*>(bytes), count});
    });
}

bool mayChangeName(const char* path) {
    Disk* disk = Disk::ofCaller();
    return !disk || !disk->has(path) || isAdmitted(disk->admitNameChange(path));
}

} // namespace

int simulatedOpen(const char* path, int flags, ...) {
    std::va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (Disk* disk = Disk::ofCaller(); disk && disk->has(path)) {
        const bool makesFile = (flags & O_CREAT) != 0 && access(path, F_OK) != 0;
        if (!isAdmitted(makesFile ? disk->admitCreation() : disk->admitRead()))
            return -1;
    }
    return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

ssize_t simulatedRead(int descriptor, void* into, size_t room) {
    return mayRead(descriptor) ? syscall(SYS_read, descriptor, into, room) : -1;
}

ssize_t simulatedReadAt(int descriptor, void* into, size_t room, off_t offset) {
    return mayRead(descriptor) ? syscall(SYS_pread64, descriptor, into, room, offset) : -1;
}

ssize_t simulatedWrite(int descriptor, const void* bytes, size_t count) {
    return mayWrite(descriptor, bytes, count, std::nullopt) ? syscall(SYS_write, descriptor, bytes, count) : -1;
}

ssize_t simulatedWriteAt(int descriptor, const void* bytes, size_t count, off_t offset) {
    return mayWrite(descriptor, bytes, count, offset) ? syscall(SYS_pwrite64, descriptor, bytes, count, offset) : -1;
}

int simulatedTruncate(int descriptor, off_t size) {
    const auto ask = [&](Disk& disk, const struct stat& file) { return disk.admitTruncation(descriptor, file, size); };
    return isAdmitted(descriptor, ask) ? static_cast<int>(syscall(SYS_ftruncate, descriptor, size)) : -1;
}

int simulatedSync(int descriptor) {
    const auto ask = [](Disk& disk, const struct stat& file) { return disk.admitSync(file); };
    return isAdmitted(descriptor, ask) ? static_cast<int>(syscall(SYS_fsync, descriptor)) : -1;
}

int simulatedDataSync(int descriptor) { return simulatedSync(descriptor); }

int simulatedUnlink(const char* path) {
    return mayChangeName(path) ? static_cast<int>(syscall(SYS_unlinkat, AT_FDCWD, path, 0)) : -1;
}

int simulatedRename(const char* from, const char* to) { return simulatedRenameAt(AT_FDCWD, from, AT_FDCWD, to, 0); }

int simulatedRenameAt(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) {
    if (!mayChangeName(to))
        return -1;
    if (Disk* disk = Disk::ofCaller(); disk && disk->has(from))
        disk->noteRenaming(from);
    return static_cast<int>(syscall(SYS_renameat2, fromFolder, from, toFolder, to, flags));
}

int simulatedLink(int fromFolder, const char* from, int toFolder, const char* to, int flags) {
    const bool isTaken = access(to, F_OK) == 0; // The call then changes nothing.
    return isTaken || mayChangeName(to) ? static_cast<int>(syscall(SYS_linkat, fromFolder, from, toFolder, to, flags))
                                        : -1;
}

} // namespace watchpost::simulated
