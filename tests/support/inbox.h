// Keeps every request that comes to it on loopback, as a webhook, ntfy or a heartbeat's monitor would.
#pragma once

#include "tests/support/tcp_server.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <mutex>

namespace watchpost::test {

class Inbox {
public:
    struct Entry {
        Request request;
        QByteArray body;

        [[nodiscard]] QJsonObject json() const { return QJsonDocument::fromJson(body).object(); }
    };

    [[nodiscard]] std::vector<Entry> entries() const {
        const std::scoped_lock lock(mutex_);
        return entries_;
    }
    [[nodiscard]] std::size_t size() const { return entries().size(); }
    [[nodiscard]] QString url() const { return server_.url("/topic"); }

    std::atomic<int> status = 200; ///< With any other, nothing is kept.
    std::atomic<qsizetype> largestBody = 10'000'000;

private:
    void take(Connection& client) {
        const Request request = client.readRequest();
        const QByteArray body = client.read(request.header("Content-Length").toLongLong());
        const int answer = body.size() > largestBody ? 413 : status.load();
        if (const std::scoped_lock lock(mutex_); answer == 200 && !request.method.isEmpty())
            entries_.push_back({request, body});
        client.reply(QByteArray::number(answer) + " Answer");
    }

    mutable std::mutex mutex_;
    std::vector<Entry> entries_;
    TcpServer server_{[this](Connection& client) { take(client); }};
};

} // namespace watchpost::test
