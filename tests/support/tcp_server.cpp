#include "tests/support/tcp_server.h"

#include "camera/base/descriptor.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QSslKey>
#include <QSslSocket>
#include <QThread>
#include <QtEndian>

#include <arpa/inet.h>
#include <poll.h>

namespace watchpost::test {
namespace {

constexpr int sliceMilliseconds = 10;

Descriptor bindLoopback(int port) {
    Descriptor bound(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int yes = 1;
    setsockopt(bound.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (bind(bound.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throw std::runtime_error("cannot bind to loopback");
    return bound;
}

int portOf(const Descriptor& bound) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    if (getsockname(bound.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
        throw std::runtime_error("cannot read a socket's port");
    return ntohs(address.sin_port);
}

QByteArray selfSignedPem() {
    QProcess openssl;
    openssl.start(
        "openssl",
        QString("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=camera -keyout -")
            .split(' '));
    openssl.waitForFinished();
    return openssl.readAllStandardOutput();
}

/// The bytes are RTP packets, each behind "$", a channel and a length.
void damageRtp(QByteArray& bytes, Relay::Mode mode, quint32& count) {
    constexpr qsizetype timestampAt = 8;
    constexpr qsizetype videoAt = 24;
    for (qsizetype at = 0; at + videoAt < bytes.size() && bytes[at] == '$';) {
        const qsizetype end = std::min(at + 4 + qFromBigEndian<quint16>(bytes.constData() + at + 2), bytes.size());
        if (bytes[at + 1] == 0 && mode == Relay::Mode::Corrupt && at + videoAt < end)
            std::fill(bytes.begin() + at + videoAt, bytes.begin() + end, '\x5A');
        if (bytes[at + 1] == 0 && mode == Relay::Mode::Restamp) // It stands still for four packets, then leaps.
            qToBigEndian<quint32>(++count / 4 * 0x61C88647U, bytes.data() + at + timestampAt);
        if (bytes[at + 1] == 0 &&
            mode == Relay::Mode::HideKeyframes) { // An IDR unit, or a piece of one, becomes filler.
            char& header = bytes[at + ((bytes[at + 16] & 0x1F) == 28 ? 17 : 16)];
            header = static_cast<char>((header & 0x1F) == 5 ? header + 7 : header);
        }
        at = end;
    }
}

} // namespace

QByteArray Request::header(const QByteArray& name) const {
    for (const QByteArray& line : head.split('\n')) {
        if (line.toLower().startsWith(name.toLower() + ':'))
            return line.mid(name.size() + 1).trimmed();
    }
    return {};
}

bool Connection::open() const { return socket_.state() == QAbstractSocket::ConnectedState && !stop_.stop_requested(); }

Request Connection::readRequest() {
    QByteArray head;
    while (!head.endsWith("\r\n\r\n")) {
        const QByteArray next = read(1);
        if (next.isEmpty())
            return {};
        head += next;
    }
    return {head.split(' ').value(0), head.split(' ').value(1), head};
}

QByteArray Connection::read(qint64 count) {
    QByteArray bytes;
    while (bytes.size() < count && (socket_.bytesAvailable() > 0 || open())) {
        if (socket_.bytesAvailable() > 0 || socket_.waitForReadyRead(sliceMilliseconds))
            bytes += socket_.read(count - bytes.size());
    }
    return bytes;
}

QByteArray Connection::readSome() {
    if (socket_.bytesAvailable() == 0 && open())
        socket_.waitForReadyRead(1);
    return socket_.bytesAvailable() > 0 ? socket_.readAll() : QByteArray();
}

bool Connection::send(const QByteArray& bytes) {
    if (open())
        socket_.write(bytes);
    while (open() && socket_.bytesToWrite() + socket_.encryptedBytesToWrite() > 0)
        socket_.waitForBytesWritten(sliceMilliseconds);
    return open();
}

bool Connection::reply(const QByteArray& status, const QByteArray& headers, const QByteArray& body) {
    return send("HTTP/1.1 " + status + "\r\n" + headers + "Content-Length: " + QByteArray::number(body.size()) +
                "\r\n\r\n" + body);
}

bool Connection::pause(Duration span) {
    for (const QDeadlineTimer end(span); !end.hasExpired() && open();)
        std::this_thread::sleep_for(std::min<Duration>(end.remainingTimeAsDuration(), 10ms));
    return open();
}

void Connection::hang() {
    while (open()) {
        socket_.waitForReadyRead(sliceMilliseconds);
        socket_.skip(socket_.bytesAvailable());
    }
}

TcpServer::TcpServer(Script script, Security security, int port)
    : script_(std::move(script)), pem_(security == Security::SelfSigned ? selfSignedPem() : QByteArray()) {
    Descriptor listener = bindLoopback(port);
    const int smallBuffer = 64 * 1024; // So that a script that reads slowly is a slow link.
    setsockopt(listener.get(), SOL_SOCKET, SO_RCVBUF, &smallBuffer, sizeof smallBuffer);
    if (listen(listener.get(), 64) != 0)
        throw std::runtime_error("cannot listen on loopback");
    port_ = portOf(listener);

    acceptor_ = std::jthread([this, owned = std::move(listener)](const std::stop_token& stop) {
        std::vector<std::unique_ptr<QThread>> threads;
        for (pollfd entry{owned.get(), POLLIN, 0}; !stop.stop_requested();) {
            if (poll(&entry, 1, sliceMilliseconds) > 0) {
                threads.emplace_back(
                    QThread::create(&TcpServer::serve, this, accept4(entry.fd, nullptr, nullptr, SOCK_CLOEXEC), stop));
                threads.back()->start();
            }
        }
        for (const auto& thread : threads)
            thread->wait();
    });
}

void TcpServer::serve(int descriptor, const std::stop_token& stop) {
    ++connections_;
    QSslSocket socket;
    socket.setSocketDescriptor(descriptor);
    socket.setReadBufferSize(64 * 1024);
    socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
    if (!pem_.isEmpty()) {
        socket.setLocalCertificate(QSslCertificate(pem_));
        socket.setPrivateKey(QSslKey(pem_, QSsl::Ec));
        socket.setPeerVerifyMode(QSslSocket::VerifyNone);
        socket.startServerEncryption();
        socket.waitForEncrypted();
    }
    Connection connection(socket, stop);
    if (connection.open())
        script_(connection);
    ++ended_;
}

QString TcpServer::url(const QString& path, const QString& scheme) const {
    return scheme + "://127.0.0.1:" + QString::number(port_) + path;
}

int freePort() {
    // Linux gives a bound port to nobody who asks for any port, yet a server with SO_REUSEADDR may still name it.
    static std::vector<Descriptor> reserved;
    return portOf(reserved.emplace_back(bindLoopback(0)));
}

Relay::Relay(int cameraPort, TcpServer::Security security)
    : server_([this, cameraPort](Connection& client) { carry(client, cameraPort); }, security) {}

void Relay::carry(Connection& client, int cameraPort) {
    if (servesOneClient && open() > 1) {
        client.send("RTSP/1.0 453 Not Enough Bandwidth\r\nCSeq: " + client.readRequest().header("CSeq") + "\r\n\r\n");
        client.hang();
        return;
    }
    const int number = ++opened_;
    QSslSocket socket;
    socket.connectToHost("127.0.0.1", cameraPort);
    socket.waitForConnected();
    Connection camera(socket, client.stop());
    QByteArray held;
    quint32 count = 0;
    const bool heldForGood = holdsNewCallers;
    while (client.open() && camera.open() && mode != Mode::Drop) {
        camera.send(client.readSome());
        QByteArray bytes = camera.readSome();
        const QByteArray sent = bytes;
        damageRtp(bytes, mode, count);
        spoiled += bytes != sent ? 1 : 0;
        held += bytes;
        if (mode == Mode::Trickle && client.pause(50ms) && client.send(held.left(1)))
            held.remove(0, 1);
        else if (mode != Mode::Stall && number > deadUpTo_ && !heldForGood)
            client.send(std::exchange(held, {}));
    }
}

} // namespace watchpost::test
