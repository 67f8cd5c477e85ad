// Remembers which parts of a data folder were on a disk of their own, so that nothing is recorded beneath a disk that
// is not mounted. The note is kept in the user's state folder, since the data folder is what may be missing. Calls
// block; the caller does the locking.
#pragma once

#include <QString>

#include <map>

namespace watchpost {

class KnownDisks {
public:
    explicit KnownDisks(QString dataFolder) : dataFolder_(std::move(dataFolder)) {}

    /// Leaves word in the folder that its station should forget the disks that are missing. The call works from any
    /// process, and throws a `Fault`.
    static void askToStartAfresh(const QString& dataFolder);

    /// Looks at the data folder and its cameras' folders, and notes the disks that they are on now.
    void review();
    /// Says why a folder within the data folder could not be used at the last review, or nothing if it could. The empty
    /// path is the data folder itself.
    [[nodiscard]] QString whyMissing(const QString& folder) const;
    /// Returns what `whyMissing` says of the first missing folder, or nothing if no folder is missing.
    [[nodiscard]] QString anyMissing() const { return missing_.empty() ? QString() : missing_.begin()->second; }

private:
    struct Disk {
        QString mountPoint;
        QString identity; ///< The id of the disk's file system.
        bool operator==(const Disk&) const = default;
    };

    [[nodiscard]] static bool isMissing(const QString& path, const Disk& known);
    [[nodiscard]] QString notePath() const;
    void readNote();
    void writeNote() const;

    QString dataFolder_;
    bool noteRead_ = false;
    std::map<QString, Disk> disks_; ///< The key of `disks_` and `missing_` is the folder's path within the data folder.
    std::map<QString, QString> missing_;
};

} // namespace watchpost
