// A loopback server whose behaviour is a blocking script, run on a thread for each connection.
#pragma once

#include "core/clock.h"

#include <QByteArray>
#include <QString>

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

class QSslSocket;

namespace watchpost::test {

struct Request {
    [[nodiscard]] QByteArray header(const QByteArray& name) const;
    QByteArray method;
    QByteArray target;
    QByteArray head;
};

/// Each call gives up when the other end has gone or the server is stopping.
class Connection {
public:
    Connection(QSslSocket& socket, std::stop_token stop) : socket_(socket), stop_(std::move(stop)) {}

    /// The method is empty if none came.
    Request readRequest();
    QByteArray read(qint64 count);
    /// What is there within a millisecond or two.
    QByteArray readSome();
    bool send(const QByteArray& bytes);
    bool reply(const QByteArray& status, const QByteArray& headers = {}, const QByteArray& body = {});
    bool pause(Duration span);
    /// Takes and ignores all that comes.
    void hang();
    [[nodiscard]] bool open() const;
    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

private:
    QSslSocket& socket_;
    std::stop_token stop_;
};

class TcpServer {
public:
    using Script = std::function<void(Connection&)>;
    enum class Security : std::uint8_t { Plain, SelfSigned };

    explicit TcpServer(Script script, Security security = Security::Plain, int port = 0);

    [[nodiscard]] int port() const { return port_; }
    [[nodiscard]] QString url(const QString& path = "/", const QString& scheme = "http") const;
    [[nodiscard]] int connections() const { return connections_; }
    [[nodiscard]] int ended() const { return ended_; }

private:
    void serve(int descriptor, const std::stop_token& stop);

    Script script_;
    QByteArray pem_;
    int port_ = 0;
    std::atomic<int> connections_ = 0;
    std::atomic<int> ended_ = 0;
    std::jthread acceptor_;
};

/// A port that nothing listens on. It stays reserved until this process ends, so that no parallel test is given it.
[[nodiscard]] int freePort();

/// Stands between a camera and Watchpost, and does what a bad network does.
class Relay {
public:
    enum class Mode : std::uint8_t { Pass, Stall, Drop, Trickle, Corrupt, Restamp, HideKeyframes };

    explicit Relay(int cameraPort, TcpServer::Security security = TcpServer::Security::Plain);
    [[nodiscard]] QString url(const QString& path, const QString& scheme = "rtsp") const {
        return server_.url(path, scheme);
    }
    [[nodiscard]] int port() const { return server_.port(); }
    [[nodiscard]] int connections() const { return server_.connections(); }

    /// The connections that are open now never deliver again, while new ones work.
    void blackHole() { deadUpTo_ = opened_.load(); }
    [[nodiscard]] int open() const { return server_.connections() - server_.ended(); }

    std::atomic<Mode> mode = Mode::Pass;
    std::atomic<bool> servesOneClient = false;
    std::atomic<bool> holdsNewCallers = false; ///< A connection that opens meanwhile never delivers.
    std::atomic<int> spoiled = 0;              ///< Reads from the camera that were changed on their way.

private:
    void carry(Connection& client, int cameraPort);

    std::atomic<int> opened_ = 0;
    std::atomic<int> deadUpTo_ = 0;
    TcpServer server_;
};

} // namespace watchpost::test
