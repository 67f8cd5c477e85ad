// What a power cut can take, by the rules of ext4. A file's bytes are safe once it has been synced, or after 30 s. A
// change of a name is safe once a folder has been synced, or after 5 s. Of the rest, some first part survives.
#pragma once

#include "tests/simulation/audit/timeline.h"

#include <QRandomGenerator>

#include <deque>
#include <map>
#include <optional>
#include <string>

#include <sys/types.h>

namespace watchpost::simulated {

class Unsynced {
public:
    using Files = std::map<std::string, std::string>; ///< Each file's bytes, by its path.
    using Mark = std::int64_t;

    struct Write {
        audit::Time time{};
        off_t offset = 0;
        std::optional<std::string> bytes; ///< With no bytes, the file's size becomes `offset`.
        Mark mark = 0;
    };

    /// Call `noteWrite` and `noteNameChange` before the change is made.
    void noteWrite(int descriptor, ino_t file, Write write);
    void noteNameChange(const std::string& path, audit::Time time);
    /// Stands for all that has been noted so far.
    [[nodiscard]] Mark mark() const { return marks_; }
    void syncFile(ino_t file, Mark upTo);
    void syncNames(Mark upTo);
    void forget(const std::string& path);

    /// Turns the files as they are into the files as the disk has them. Returns whether any bytes were lost.
    bool takeFrom(Files& files, audit::Time now, QRandomGenerator& dice);

private:
    struct File {
        std::string safe;
        std::deque<Write> writes;

        void applyFirstWrite();
    };
    struct NameChange {
        audit::Time time{};
        std::string path;
        std::optional<std::string> before; ///< The bytes of the file that the name led to.
        Mark mark = 0;
    };

    std::map<ino_t, File> files_;
    std::deque<NameChange> names_;
    Mark marks_ = 0;
};

} // namespace watchpost::simulated
