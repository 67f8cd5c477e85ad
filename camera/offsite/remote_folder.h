// The folder on a web server, a WebDAV share or an S3 bucket that an uplink names. Paths lie below its address. Calls
// block, and throw a `Refusal` if the server says no, or another `Fault`. Use each object on one thread.
#pragma once

#include "camera/settings/settings.h"

#include <QIODevice>
#include <memory>
#include <stop_token>

namespace watchpost {

class HttpConnection;
class HttpRequest;

class RemoteFolder {
public:
    /// With no connection, it makes one.
    RemoteFolder(UplinkSettings uplink, std::stop_token stop, std::shared_ptr<HttpConnection> connection = {});

    void put(const QString& path, QIODevice& content);
    void put(const QString& path, QByteArray content);
    /// Returns false if the file is not there.
    bool get(const QString& path, const std::function<void(QByteArrayView)>& take);
    /// S3 answers 403 for a missing file if the key may not list, so here that means the same.
    [[nodiscard]] std::optional<QByteArray> read(const QString& path, qsizetype mostBytes);
    /// Empty if the file is not there, and -1 if the server does not tell.
    [[nodiscard]] std::optional<qint64> sizeOf(const QString& path);
    /// A file that is not there is no trouble.
    void remove(const QString& path);

    /// Gets the bytes of a `put` that have left so far.
    std::function<void(qint64)> onProgress;
    /// While this says so, a `put` only trickles, and leaves the link to others.
    std::function<bool()> givesWay = [] { return false; };

private:
    [[nodiscard]] bool isS3() const { return base_.scheme == "s3"; }
    [[nodiscard]] std::unique_ptr<HttpRequest> requestFor(const QString& path) const;
    std::unique_ptr<HttpRequest> putOnce(const QString& path, QIODevice& content);
    bool makeFolders(const QString& path);

    UplinkSettings uplink_;
    Address base_;
    std::stop_token stop_;
    std::shared_ptr<HttpConnection> connection_;
};

} // namespace watchpost
