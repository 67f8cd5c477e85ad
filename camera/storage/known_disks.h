// Remembers which parts of a data folder were on a disk of their own, so that nothing is recorded beneath one that is
// not mounted. The note is kept in the user's state folder, since the data folder is what may be missing. Calls block;
// the caller does the locking.
#pragma once

#include <QString>

#include <map>

namespace watchpost {

class KnownDisks {
public:
    explicit KnownDisks(QString dataFolder) : dataFolder_(std::move(dataFolder)) {}

    /// Leaves word in the folder that its station should forget the disks that are missing. It works from any process,
    /// and throws a `Fault`.
    static void askToStartAfresh(const QString& dataFolder);

    /// Looks at the data folder and its cameras' folders, and notes the disks that they are on now.
    void review();
    /// As of the last review: why a folder within the data folder cannot be used, or nothing if it can. The empty path
    /// is the data folder itself.
    [[nodiscard]] QString whyMissing(const QString& folder) const;
    /// The same, for the first of all that are missing.
    [[nodiscard]] QString anyMissing() const { return missing_.empty() ? QString() : missing_.begin()->second; }

private:
    struct Disk {
        QString mountPoint;
        QString identity; ///< Of its file system.
        bool operator==(const Disk&) const = default;
    };

    [[nodiscard]] static bool isMissing(const QString& path, const Disk& known);
    [[nodiscard]] QString notePath() const;
    void readNote();
    void writeNote() const;

    QString dataFolder_;
    bool noteRead_ = false;
    std::map<QString, Disk> disks_; ///< By the folder's path within the data folder, and so for the next member.
    std::map<QString, QString> missing_;
};

} // namespace watchpost
