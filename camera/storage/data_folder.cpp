#include "camera/storage/data_folder.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"

#include <QDir>

#include <fcntl.h>
#include <sys/file.h>

namespace watchpost {

bool DataFolder::inUse(const QString& path) {
    const Descriptor folder(open(QFile::encodeName(path).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    struct flock question{.l_type = F_WRLCK};
    return folder.valid() && fcntl(folder.get(), F_OFD_GETLK, &question) == 0 && question.l_type != F_UNLCK;
}

bool DataFolder::stillThere() const { return leadsTo(path_, lock_); }

void DataFolder::refuse(const QString& why) const {
    if (wasLocked_) // A running station goes on showing its cameras.
        throw Fault(Fault::Step::Disk, why);
    throw StoreRefused(why);
}

void DataFolder::lock() {
    const QByteArray name = QFile::encodeName(path_);
    Descriptor folder;
    if (QDir().mkpath(path_))
        folder = Descriptor(open(name.constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder.valid() || access(name.constData(), W_OK) != 0) {
        if (errno == ENOSPC || errno == EDQUOT || errno == EIO || errno == EROFS)
            throwDiskFault("cannot use the data folder " + path_);
        refuse("cannot use the data folder " + path_ + ": " + qt_error_string());
    }
    if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        refuse("another Watchpost is already using the data folder " + path_ +
               "; close it, or choose another with --data-dir");
    struct flock sign{.l_type = F_RDLCK}; // This second lock is for `inUse`, since flock cannot be asked about.
    fcntl(folder.get(), F_OFD_SETLK, &sign);
    lock_ = std::move(folder);
    wasLocked_ = true;
}

} // namespace watchpost
