// The inventory of a real data folder. Make one for each round, and hold the store's `deleting` meanwhile. Calls block
// and throw a `Fault`.
#pragma once

#include "camera/retention/inventory.h"
#include "camera/storage/clip_cut.h"

namespace watchpost {

class StoredInventory final : public Inventory {
public:
    /// Measures the disk of each camera's folder, since any of them may be a mount or a link.
    StoredInventory(Store& store, const std::function<Room(const QString&)>& measure);

    std::vector<StoredFile> filesAfter(const FileList& list, const StoredFile* last, int count) override;
    qint64 cutDown(const StoredFile& file, Tier tier) override;
    void expire(const StoredFile& copy) override;
    bool erase(const StoredFile& file, ledger::Fate why) override;
    void protect(const std::vector<ProtectedRange>& ranges) override;

    /// Takes the erased files out of the index. That comes last, since there may have been no room to write to it.
    void forgetErased();

    Rolls rolls;
    QString trouble; ///< Why a file could not be deleted.

private:
    Store& store_;
    std::map<QString, ledger::Fate> erased_; ///< By path.
};

} // namespace watchpost
