// Takes PUTs on loopback, and keeps all but the backup. Like many small servers, it ignores `Expect: 100-continue`.
#pragma once

#include "tests/support/tcp_server.h"

#include <map>
#include <mutex>

namespace watchpost::test {

class UploadServer {
public:
    /// Runs once a request's body is in. Returning false means that it has answered, or not, by itself.
    using Gate = std::function<bool(Connection&, const Request&)>;

    explicit UploadServer(Gate gate = {}, int port = 0)
        : gate_(std::move(gate)), server(
                                      [this](Connection& client) {
                                          while (take(client)) {
                                          }
                                      },
                                      TcpServer::Security::Plain, port) {}

    /// By the request's path.
    [[nodiscard]] std::map<QByteArray, QByteArray> files() const {
        const std::scoped_lock lock(mutex_);
        return files_;
    }

private:
    /// Returns whether the connection may serve another request.
    bool take(Connection& client) {
        const Request request = client.readRequest();
        const qint64 length = request.header("Content-Length").toLongLong();
        const QByteArray body = client.read(length);
        if (request.target.contains("/backup/"))
            return client.reply(request.method == "PUT" ? "201 Created" : "405 Method Not Allowed");
        if (request.method.isEmpty() || body.size() != length || (gate_ && !gate_(client, request)))
            return false;
        if (request.method != "PUT")
            return client.reply("405 Method Not Allowed");
        const std::scoped_lock lock(mutex_);
        files_[request.target] = body;
        return client.reply("201 Created");
    }

    Gate gate_;
    mutable std::mutex mutex_;
    std::map<QByteArray, QByteArray> files_;

public:
    TcpServer server;
};

} // namespace watchpost::test
