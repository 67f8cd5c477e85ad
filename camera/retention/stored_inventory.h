// The inventory of a real data folder. Make a new inventory for each round. It holds the store's `deleting` for as long
// as it lives, except while it copies a clip's pieces. Calls block and throw a `Fault`.
#pragma once

#include "camera/retention/inventory.h"
#include "camera/storage/clip_cut.h"

namespace watchpost {

class StoredInventory final : public Inventory {
public:
    /// Measures the disk of each camera's folder, since any such folder may be a mount or a link.
    StoredInventory(Store& store, const std::function<Room(const QString&)>& measure);

    std::vector<StoredFile> filesAfter(const FileList& list, const StoredFile* last, int count) override;
    qint64 cutDown(const StoredFile& file, Tier tier, ledger::Fate why) override;
    void expire(const StoredFile& copy) override;
    bool erase(const StoredFile& file, ledger::Fate why) override;
    void protect(const std::vector<ProtectedRange>& ranges) override;

    /// Takes the erased files out of the index. This step comes last, since there may have been no room
    /// to write to the index.
    void forgetErased();

    Rolls rolls;
    std::stop_token stopCutting;
    QString trouble; ///< Why a file could not be deleted.

private:
    /// Returns the bytes that were freed, or nothing if the clip is still whole.
    std::optional<qint64> replaceByPieces(const StoredFile& file, const RangeSet<TimeRange>& kept, Tier tier,
                                          ledger::Fate why);

    Store& store_;
    std::unique_lock<ThreadMutex> deleting_;
    std::map<QString, ledger::Fate> erased_; ///< The key is the file's path.
};

} // namespace watchpost
