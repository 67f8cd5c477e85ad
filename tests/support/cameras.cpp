#include "tests/support/cameras.h"

#include "camera/media/renderer.h"
#include "tests/support/waiting.h"

#include <QPainter>
#include <QStandardPaths>
#include <QTcpSocket>
#include <random>

namespace watchpost::test {

QString h264(QSize size, const QString& rate, int keyframeEvery) {
    return QString("videotestsrc is-live=true pattern=ball ! video/x-raw,format=I420,width=%1,height=%2,framerate=%3 ! "
                   "x264enc "
                   "tune=zerolatency speed-preset=ultrafast threads=1 key-int-max=%4 option-string=scenecut=0 ! "
                   "rtph264pay name=pay0 pt=96")
        .arg(size.width())
        .arg(size.height())
        .arg(rate)
        .arg(keyframeEvery);
}

QString h265() {
    return "videotestsrc is-live=true pattern=ball ! video/x-raw,format=I420,width=160,height=120,framerate=10/1 ! "
           "x265enc "
           "tune=zerolatency speed-preset=ultrafast key-int-max=10 ! h265parse ! rtph265pay name=pay0 pt=96 "
           "config-interval=-1";
}

QString g711(int stream) {
    return QString(" audiotestsrc is-live=true samplesperbuffer=160 ! audio/x-raw,rate=8000,channels=1 ! mulawenc ! "
                   "rtppcmupay name=pay%1")
        .arg(stream);
}

Child::Child(const QString& program, const QStringList& arguments) {
    start(program, arguments);
    if (!waitForStarted())
        throw std::runtime_error("cannot start " + program.toStdString());
}

Child::~Child() {
    kill();
    waitForFinished();
}

const QByteArray& Child::output() {
    waitForReadyRead(0);
    return output_ += readAllStandardOutput();
}

RtspServer::RtspServer(const QStringList& arguments) : process_(WATCHPOST_BINARY_DIR "/test-rtsp-server", arguments) {
    process_.waitForReadyRead(60000);
    port_ = process_.output().trimmed().toInt();
    if (port_ == 0)
        throw std::runtime_error("the RTSP server did not start: " + process_.readAllStandardError().toStdString());
}

QByteArray jpeg(QColor colour, QSize size) {
    QImage image(size, QImage::Format_RGB32);
    image.fill(colour);
    return toJpeg(image);
}

QByteArray scene(int flicker) {
    QImage image(usualSize, QImage::Format_RGB32);
    image.fill(QColor(160 + flicker, 160 + flicker, 164 + flicker));
    QPainter(&image).fillRect(0, 0, usualSize.width(), usualSize.height() / 5, QColor(60, 60, 60));
    return toJpeg(image);
}

QByteArray part(const QByteArray& picture) {
    return "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + QByteArray::number(picture.size()) + "\r\n\r\n" +
           picture + "\r\n";
}

void streamMjpeg(Connection& client, const std::function<QByteArray(int)>& next, Duration period) {
    client.send(mjpegHead);
    for (int frame = 0; client.send(next(frame));)
        frame += client.pause(period) ? 1 : 0;
}

void healthyMjpeg(Connection& client) {
    client.readRequest();
    // A real sensor never repeats itself. The dice keep any steady sample of the frames from seeming to.
    const std::array pictures{part(scene(0)), part(scene(1)), part(scene(2))};
    std::minstd_rand dice;
    streamMjpeg(client, [&](int) { return pictures.at(dice() % pictures.size()); });
}

std::vector<double> frameTimes(const QString& file) {
    std::vector<double> times;
    for (QByteArray& line :
         runTool("ffprobe", "-select_streams v -show_entries packet=pts_time -of csv=p=0 FILE", file).split('\n')) {
        if (!line.isEmpty())
            times.push_back(line.replace(',', "").toDouble());
    }
    std::ranges::sort(times);
    return times;
}

QString installed(const QString& program) {
    const QString onPath = QStandardPaths::findExecutable(program);
    return onPath.isEmpty() ? QStandardPaths::findExecutable(program, {"/usr/sbin"}) : onPath;
}

bool listensSoon(int port) {
    return eventually([port] {
        QTcpSocket socket;
        socket.connectToHost("127.0.0.1", port);
        return socket.waitForConnected();
    });
}

QByteArray runTool(const QString& program, const QString& arguments, const QString& file) {
    QStringList list = ("-v error " + arguments).split(' ');
    list.replace(list.indexOf("FILE"), file);
    Child tool(program, list);
    tool.waitForFinished(120000);
    return (tool.output() + tool.readAllStandardError()).trimmed();
}

} // namespace watchpost::test
