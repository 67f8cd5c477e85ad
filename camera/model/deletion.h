// An amount of stored files that a rule would delete.
#pragma once

#include <QString>

namespace watchpost {

struct Deletion {
    /// Returns text such as "12.5 hours of footage (340 files, 4.2 GB)".
    [[nodiscard]] QString inWords() const;
    bool operator==(const Deletion&) const = default;

    qint64 files = 0;
    qint64 bytes = 0;
    qint64 footageMs = 0; ///< The total length of the clips among the files.
};

/// Returns text such as "4.2 GB", which is the same in every locale.
[[nodiscard]] QString formatSize(qint64 bytes);

} // namespace watchpost
