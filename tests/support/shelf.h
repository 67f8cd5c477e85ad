// A file server in memory that a test can look into, and make misbehave. It does not list.
#pragma once

#include "tests/support/tcp_server.h"

#include <QMap>
#include <QStringList>

#include <mutex>

namespace watchpost::test {

class Shelf {
public:
    struct Reply {
        QByteArray status; ///< Empty for the usual answer.
        QByteArray headers;
        QByteArray body;
    };
    /// Gets each request, and whether its file is there.
    using Quirk = std::function<Reply(const Request&, bool isThere)>;

    [[nodiscard]] QString url(const QString& scheme = "http") const { return server_.url("/store/", scheme); }
    void setQuirk(Quirk quirk) {
        const std::scoped_lock lock(mutex_);
        quirk_ = std::move(quirk);
    }

    /// By their paths, which begin with /store/.
    [[nodiscard]] QMap<QString, QByteArray> files() const {
        const std::scoped_lock lock(mutex_);
        return files_;
    }
    void setFiles(QMap<QString, QByteArray> files) {
        const std::scoped_lock lock(mutex_);
        files_ = std::move(files);
    }
    [[nodiscard]] QStringList paths(const QString& holding) const { return files().keys().filter(holding); }
    void remove(const QString& holding) {
        const std::scoped_lock lock(mutex_);
        files_.removeIf([&](const auto& file) { return file.key().contains(holding); });
    }
    /// "METHOD path" for each request so far.
    [[nodiscard]] QStringList log() const {
        const std::scoped_lock lock(mutex_);
        return log_;
    }

private:
    Reply answer(const Request& request, const QByteArray& body) {
        const std::scoped_lock lock(mutex_);
        const QString path = request.target.split('?').front();
        log_ << request.method + ' ' + path;
        if (const Reply odd = quirk_ ? quirk_(request, files_.contains(path)) : Reply(); !odd.status.isEmpty())
            return odd;
        if (request.method == "PUT") {
            files_[path] = body;
            return {"201 Created"};
        }
        if (request.method == "PROPFIND" || request.method == "MKCOL" || request.target.contains("list-type"))
            return {"501 Not Implemented"};
        if (!files_.contains(path))
            return {"404 Not Found"};
        if (request.method != "DELETE")
            return {"200 OK", {}, files_[path]};
        files_.remove(path);
        return {"204 No Content"};
    }

    void serve(Connection& client) {
        for (Request request = client.readRequest(); !request.method.isEmpty(); request = client.readRequest()) {
            const qint64 length = request.header("Content-Length").toLongLong();
            const QByteArray body = client.read(length);
            if (body.size() != length)
                return;
            const Reply reply = answer(request, body);
            client.send("HTTP/1.1 " + reply.status + "\r\n" + reply.headers +
                        "Content-Length: " + QByteArray::number(reply.body.size()) + "\r\n\r\n" +
                        (request.method == "HEAD" ? "" : reply.body));
        }
    }

    mutable std::mutex mutex_;
    QMap<QString, QByteArray> files_;
    QStringList log_;
    Quirk quirk_;
    TcpServer server_{[this](Connection& client) { serve(client); }};
};

/// As S3 words an error.
inline Shelf::Reply s3Error(const QByteArray& status, const QByteArray& code, const QByteArray& more = {}) {
    return {status, {}, "<Error><Code>" + code + "</Code>" + more + "</Error>"};
}

} // namespace watchpost::test
