#include "app/second_launch.h"

#include "camera/storage/data_folder.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QLocalSocket>

#include <unistd.h>

namespace watchpost {
namespace {

constexpr int answerWithinMs = 3000;

/// The socket is abstract, so a crash leaves nothing behind. The folder itself may not be there yet.
QString windowSocketOf(const QString& dataFolder) {
    QFileInfo folder(dataFolder);
    QString rest;
    for (; !folder.exists() && !folder.isRoot(); folder.setFile(folder.path()))
        rest.prepend('/' + folder.fileName());
    const QByteArray hash =
        QCryptographicHash::hash((folder.canonicalFilePath() + rest).toUtf8(), QCryptographicHash::Sha256);
    return QString("watchpost-window-%1-").arg(getuid()) + hash.toHex().left(32);
}

} // namespace

bool raiseRunningWindow(const QString& dataFolder) {
    if (!DataFolder::inUse(dataFolder))
        return false;
    QLocalSocket socket;
    socket.setSocketOptions(QLocalSocket::AbstractNamespaceOption);
    socket.connectToServer(windowSocketOf(dataFolder));
    return socket.waitForConnected(answerWithinMs) && socket.waitForReadyRead(answerWithinMs);
}

SecondLaunchListener::SecondLaunchListener(const QString& dataFolder, std::function<void()> raise) {
    server_.setSocketOptions(QLocalServer::AbstractNamespaceOption);
    server_.listen(windowSocketOf(dataFolder));
    QObject::connect(&server_, &QLocalServer::newConnection, [this, raise = std::move(raise)] {
        while (QLocalSocket* caller = server_.nextPendingConnection()) {
            raise();
            caller->write("\n");
            caller->flush();
            caller->deleteLater();
        }
    });
}

} // namespace watchpost
