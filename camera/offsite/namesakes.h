// The other stations of this one's name that still write to its server, such as a spare that was restored from it, or
// the one that it was restored from. Their settings say what they keep.
#pragma once

#include "camera/offsite/backup_search.h"
#include "camera/storage/protection.h"

namespace watchpost {

class Namesakes {
public:
    /// Brings them up to date, for two requests if it has looked before. Blocks, and throws a `Fault`.
    void look(PieceReader& reader, Store& store, const QString& uplinkId);

    /// Whether any of them keeps or protects this file.
    [[nodiscard]] bool keep(const StoredFile& file) const;
    /// One has another passphrase, so what it keeps is not known.
    [[nodiscard]] bool hasStranger() const { return hasStranger_; }

private:
    struct Namesake {
        protection::Cover cover;
        Term term = unlimited;
        WallTime sharedUntil = 0; ///< The two indexes have the same files up to this time.
    };

    BackupSearch search_;
    WallTime searchedAt_ = 0;
    std::vector<Namesake> running_;
    bool hasStranger_ = false;
};

} // namespace watchpost
