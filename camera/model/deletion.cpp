#include "camera/model/deletion.h"

#include "camera/base/fault.h"

#include <QLocale>

namespace watchpost {

QString Deletion::inWords() const {
    const QString count = files == 1 ? QString("1 file") : QString("%1 files").arg(files);
    if (footageMs == 0)
        return QString("%1 (%2)").arg(count, formatSize(bytes));
    const Milliseconds footage(footageMs);
    const QString length =
        footage < 1h ? formatDuration(footage) : QString("%1 hours").arg(toSeconds(footage) / toSeconds(1h), 0, 'f', 1);
    return QString("%1 of footage (%2, %3)").arg(length, count, formatSize(bytes));
}

QString formatSize(qint64 bytes) { return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat); }

} // namespace watchpost
