// The archive as the retention rules see it. The rules know no disk and no database, so they can be tried on made-up
// histories.
#pragma once

#include "camera/model/protected_range.h"
#include "camera/storage/ledger.h"
#include "camera/storage/room.h"

namespace watchpost {

struct CameraFiles {
    QString id;
    QString folder; ///< The name of the camera's folder, which is all that a rebuilt index knows of a removed camera.
    bool demo = false;
    qint64 bytes = 0;
    std::size_t disk = 0;     ///< The position of the camera's disk in `Inventory::disks`.
    bool hasCutFiles = false; ///< Without cut files, all of the camera's files are in the first tier.
};

/// Some of a camera's files, or else the copies on an uplink, whose ids are below zero.
struct FileList {
    QString camera;
    bool waiting = false; ///< An uplink still wants these files.
    Tier tier = Tier::Everything;
    QString uplink;
};

class Inventory {
public:
    virtual ~Inventory() = default;

    /// Returns up to `count` files that were made after `last`, oldest first.
    [[nodiscard]] virtual std::vector<StoredFile> filesAfter(const FileList& list, const StoredFile* last,
                                                             int count) = 0;
    /// Keeps only what `tier` keeps of the file. Returns the bytes that were freed.
    virtual qint64 cutDown(const StoredFile& file, Tier tier, ledger::Fate why) = 0;
    /// Leaves a copy to its uplink, to be deleted.
    virtual void expire(const StoredFile& copy) = 0;
    /// Returns whether the file is gone.
    virtual bool erase(const StoredFile& file, ledger::Fate why) = 0;
    virtual void protect(const std::vector<ProtectedRange>& ranges) = 0;

    std::vector<CameraFiles> cameras;
    std::vector<Room> disks; ///< The data folder's own disk comes first.
    std::vector<ProtectedRange> protectedRanges;
    bool diskIsMissing = false; ///< The cameras on a missing disk are not listed.
    bool isInterrupted = false; ///< A cut has had to give way, so the round must end.
    qint64 indexBytes = 0;
    qint64 openBytes = 0;   ///< The size of the clips that are being written.
    qint64 stagedBytes = 0; ///< The size of the exports that wait on the first disk to be downloaded.
    qint64 cachedBytes = 0; ///< The size of the files that have been fetched from uplinks.
};

/// Reads the files of some cameras as one list, oldest first, a page at a time.
class OldestFiles {
public:
    OldestFiles(Inventory& inventory, const std::vector<FileList>& lists, const StoredFile* after = nullptr);
    /// Reads the cameras' files of every tier.
    OldestFiles(Inventory& inventory, const QStringList& cameras, bool waiting);

    /// Returns nothing after the last file.
    std::optional<StoredFile> next();

private:
    struct Page {
        FileList list;
        std::vector<StoredFile> files;
        std::size_t taken = 0;
    };

    Inventory& inventory_;
    std::vector<Page> pages_; ///< Each list that has files left has one page.
};

} // namespace watchpost
