// The station's disk. The files are real, and system_calls.cpp hands each call on them to this class, whether the call
// comes from Watchpost, SQLite, FFmpeg or Qt. A call may then fail, wait, or be the last before a crash.
#pragma once

#include "camera/storage/room.h"
#include "tests/simulation/world/unsynced.h"

#include <sys/stat.h>

namespace watchpost::simulated {

class World;

class Disk {
public:
    enum class Call : std::uint8_t { Read, Write, Sync, Name };
    /// Something that happens at a later call.
    struct Trap {
        int callsLeft = 0;
        bool countsOnlyNames = false;
        std::function<int()> spring; ///< Returns the `errno` with which the call fails, or 0.
    };

    explicit Disk(World& world) : world_(world) {}
    Disk(const Disk&) = delete;
    Disk& operator=(const Disk&) = delete;
    ~Disk();

    /// Takes over the calls on all files below this folder.
    void mount(const QString& folder);
    /// Returns the disk if the calling code is the station's, or else null.
    [[nodiscard]] static Disk* ofCaller();
    [[nodiscard]] bool has(const struct stat& file) const { return file.st_dev == device_; }
    [[nodiscard]] bool has(std::string_view path) const { return path.starts_with(folder_); }

    /// These functions are called before the real call. Each returns the `errno` with which the call fails, or 0.
    int admitRead() { return admit(Call::Read, false); }
    int admitCreation() { return admit(Call::Write, false); }
    int admitWrite(int descriptor, const struct stat& file, off_t offset, std::string_view bytes);
    int admitSync(const struct stat& file);
    int admitTruncation(int descriptor, const struct stat& file, off_t size);
    /// The name will lead to another file, or to none.
    int admitNameChange(const std::string& path);
    void noteRenaming(const std::string& path);

    [[nodiscard]] Room room(const QString& path) const;
    /// Another program leaves this much room, for as long as the disk is crowded.
    void leaveFree(qint64 bytes) { crowdedFreeBytes_ = bytes; }

    /// Call this after writing to a file past the disk. A power cut leaves such a file as it is.
    void forgetWritesTo(const QString& path) { unsynced_.forget(path.toStdString()); }
    /// All that has been written is safe from now on, as it is a while after the program has ended.
    void settle() { unsynced_ = {}; }
    /// Remembers each file as a kill or a power cut would leave it now. `restoreFiles` brings that state back.
    void freezeFiles(bool losesPower);
    void restoreFiles();

    std::optional<Trap> trap;
    /// Set this before the first write if the power is going to fail. Following the writes takes time.
    bool followsWrites = false;

private:
    int admit(Call call, bool mayWait);
    [[nodiscard]] qint64 freeBytes() const;

    World& world_;
    std::string folder_;
    dev_t device_ = 0;
    bool isBusy_ = false; ///< The disk's own calls, and the audits', pass untouched.
    qint64 crowdedFreeBytes_ = 0;
    Unsynced unsynced_;
    Unsynced::Files frozen_;
};

} // namespace watchpost::simulated
