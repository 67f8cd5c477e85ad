// An amount of stored files that a rule would delete.
#pragma once

#include <QString>

namespace watchpost {

struct Deletion {
    /// "12.5 hours of footage (340 files, 4.2 GB)".
    [[nodiscard]] QString inWords() const;
    bool operator==(const Deletion&) const = default;

    qint64 files = 0;
    qint64 bytes = 0;
    qint64 footageMs = 0; ///< The lengths of the clips among them, added up.
};

/// "4.2 GB", the same in every locale.
[[nodiscard]] QString formatSize(qint64 bytes);

} // namespace watchpost
