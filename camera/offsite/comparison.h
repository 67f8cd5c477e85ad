// Compares what an uplink should have with what its server was seen to have. This code knows no server, disk or clock.
#pragma once

#include "camera/offsite/remote_folder.h"
#include "camera/storage/copies.h"

namespace watchpost {

/// What the server's answer shows of one copy.
enum class Seen : std::uint8_t { NotAsked, Whole, Lacking, Untold };

struct CopyFacts {
    Seen seen = Seen::NotAsked;
    copies::Details details;
    bool isLivePart = false;
    bool isExpired = false; ///< Retention has given the copy up.
    bool isProtected = false;
    bool isKeptByAnother = false; ///< A station of the same name, which still runs, keeps or protects the copy.
    bool isPastTerm = false;
    /// False while the last file that was sent again has been lost again.
    bool serverKeepsFiles = true;
};

struct Remedy {
    enum class Kind : std::uint8_t { Leave, Confirm, Unconfirm, Keep, Delete, AskAgain, SendAgain, Forget };

    bool operator==(const Remedy&) const = default;

    Kind kind = Kind::Leave;
    Milliseconds askAgainIn{}; ///< When to ask again about a lacking copy, even if the copy is sent again.
    bool isExpected = false;   ///< The copy's absence looks like a rule of the server's, and is no trouble.
};

/// `canRead` says that the server is showing this login other files, so that "denied" means "missing".
[[nodiscard]] Seen seenIn(RemoteFolder::Answer answer, const StoredFile& file, bool canRead);
[[nodiscard]] Remedy compare(const CopyFacts& facts);
/// Returns what the owner must be told, or an empty text. `refusal` is the server's last answer to a deletion.
[[nodiscard]] QString troubleOf(const copies::Shortfall& shortfall, const QString& refusal);

} // namespace watchpost
