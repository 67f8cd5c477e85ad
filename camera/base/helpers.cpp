#include "camera/base/helpers.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace watchpost {

QString helperPath(const QString& name) {
    const QString folder = QFileInfo(QFileInfo("/proc/self/exe").symLinkTarget()).path();
    return QStandardPaths::findExecutable(name, {folder, folder + "/" WATCHPOST_HELPERS_FROM_BINARY});
}

} // namespace watchpost
