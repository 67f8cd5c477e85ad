// The other stations that have this station's name and still write to its server, such as a spare that was restored
// from this station, or the station that this one was restored from. Their settings say what they keep.
#pragma once

#include "camera/offsite/backup_search.h"
#include "camera/storage/protection.h"

namespace watchpost {

class Namesakes {
public:
    /// Brings the list of namesakes up to date, which costs two requests after the first look. Blocks, and throws a
    /// `Fault`.
    void look(PieceReader& reader, Store& store, const QString& uplinkId);

    /// Whether any namesake keeps or protects this file.
    [[nodiscard]] bool keep(const StoredFile& file) const;
    /// Whether a namesake has another passphrase, so what it keeps is not known.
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
