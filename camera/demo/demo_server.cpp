#include "camera/demo/demo_server.h"

#include "camera/demo/scenery.h"
#include "camera/demo/scenes.h"

#include <QRegularExpression>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>

namespace watchpost {
namespace {

constexpr Milliseconds framePeriod = 100ms;
constexpr int ticksPerSlowFrame = 15;
constexpr qint64 slowBytesPerTick = 1024;
constexpr qint64 bufferBytes = 256 * 1024;

std::size_t indexOf(const QString& name) {
    return std::ranges::find_if(DemoServer::names, [&](const char* one) { return name == one; }) -
           DemoServer::names.begin();
}

} // namespace

/// One connection: a camera's stream, or one upload.
class DemoServer::Client final : public QObject {
public:
    Client(QTcpSocket* socket, const DemoServer& server) : QObject(socket), socket_(*socket), server_(server) {
        socket->setReadBufferSize(bufferBytes);
        connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
        connect(socket, &QTcpSocket::readyRead, this, [this] {
            if (!device_)
                readRequest();
            if (device_ == uploadServer && behaviour() == Behaviour::Healthy)
                receive(bufferBytes);
        });
        startTimer(framePeriod, Qt::PreciseTimer);
    }

private:
    [[nodiscard]] Behaviour behaviour() const { return server_.behaviours_.at(*device_); }

    void readRequest() {
        static const QRegularExpression target(R"(^(?:GET /([0-3])|PUT /\S*) )");
        static const QRegularExpression length(R"(\nContent-Length: (\d+))");
        const qsizetype end = socket_.peek(bufferBytes).indexOf("\r\n\r\n");
        if (end < 0)
            return;
        const QString head = QString::fromLatin1(socket_.read(end + 4));
        const auto request = target.match(head);
        if (!request.hasMatch()) {
            finish("404 Not Found");
            return;
        }
        device_ = request.hasCaptured(1) ? request.captured(1).toUInt() : uploadServer;
        toReceive_ = length.match(head).captured(1).toLongLong();
    }

    void timerEvent(QTimerEvent* /*event*/) override {
        if (!device_ || behaviour() == Behaviour::Stalled)
            return;
        const bool slow = behaviour() == Behaviour::Slow;
        if (behaviour() == Behaviour::Dropped)
            socket_.abort();
        else if (device_ == uploadServer)
            receive(slow ? slowBytesPerTick : bufferBytes);
        else if (!slow || ++ticks_ % ticksPerSlowFrame == 0)
            sendPicture();
    }

    void receive(qint64 most) {
        toReceive_ -= socket_.skip(most);
        if (toReceive_ <= 0 && !answered_)
            finish("201 Created");
    }

    void finish(const QByteArray& status) {
        answered_ = true;
        socket_.write("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        socket_.disconnectFromHost();
    }

    void sendPicture() {
        if (!answered_) {
            answered_ = true;
            socket_.write("HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n");
        }
        if (socket_.bytesToWrite() > bufferBytes)
            return;
        const QByteArray jpeg = paintDemoPicture(static_cast<int>(*device_), now() - server_.start_);
        socket_.write("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + QByteArray::number(jpeg.size()) +
                      "\r\n\r\n" + jpeg + "\r\n");
    }

    QTcpSocket& socket_;
    const DemoServer& server_;
    std::optional<std::size_t> device_;
    qint64 toReceive_ = 0;
    int ticks_ = 0;
    bool answered_ = false;
};

DemoServer::DemoServer() {
    auto listener = std::make_unique<QTcpServer>();
    if (!listener->listen(QHostAddress::LocalHost))
        throw std::runtime_error("the demo cannot listen on loopback: " + listener->errorString().toStdString());
    port_ = listener->serverPort();
    QObject::connect(listener.get(), &QTcpServer::newConnection, listener.get(), [this, server = listener.get()] {
        while (QTcpSocket* socket = server->nextPendingConnection())
            new Client(socket, *this);
    });
    listener->moveToThread(&thread_);
    QObject::connect(&thread_, &QThread::finished, listener.release(), &QObject::deleteLater);
    thread_.start();
}

DemoServer::~DemoServer() {
    thread_.quit();
    thread_.wait();
}

QString DemoServer::urlOf(std::size_t device) const { return QString("http://127.0.0.1:%1/%2").arg(port_).arg(device); }

void DemoServer::addTo(Settings& settings) const {
    const QPolygonF clock(QRectF(0.73, 0.9, 0.27, 0.1));
    for (std::size_t device = 0; device < uploadServer; ++device) {
        if (!settings.camera(names.at(device)) && !settings.cameraWithId(names.at(device)))
            settings.cameras.push_back({.name = names.at(device),
                                        .url = urlOf(device),
                                        .record = Recording::Off,
                                        .snapshotEvery = device == 0 ? 20s : 0s,
                                        .motion = {.masks = {clock}},
                                        .origin = Origin::Demo});
    }
    if (std::ranges::count(settings.uplinks, QString(names.back()), &UplinkSettings::name) == 0)
        settings.uplinks.push_back({.name = names.back(), .url = urlOf(uploadServer), .origin = Origin::Demo});
}

void DemoServer::setBehaviour(const QString& name, Behaviour behaviour) {
    if (indexOf(name) < names.size())
        behaviours_.at(indexOf(name)) = behaviour;
}

std::vector<DemoControls::Scene> DemoServer::scenes() const {
    std::vector<Scene> all;
    for (const Play& play : allPlays())
        all.push_back(play.scene);
    return all;
}

void DemoServer::play(std::size_t scene) {
    if (playing_[scene].done())
        playing_[scene] = startPlay(allPlays()[scene], *this, captions_);
}

Behaviour DemoServer::behaviourOf(const QString& name) const {
    return indexOf(name) < names.size() ? behaviours_.at(indexOf(name)).load() : Behaviour::Healthy;
}

} // namespace watchpost
