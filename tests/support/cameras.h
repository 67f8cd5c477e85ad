// Cameras for tests: GStreamer's RTSP server, and the makings of an MJPEG camera.
#pragma once

#include "tests/support/tcp_server.h"

#include <QColor>
#include <QProcess>
#include <QSize>

namespace watchpost::test {

inline constexpr QSize usualSize(160, 120);

/// A GStreamer pipeline of H.264.
[[nodiscard]] QString h264(QSize size = usualSize, const QString& rate = "20/1", int keyframeEvery = 10);
[[nodiscard]] QString h265();

/// To add to one of those.
[[nodiscard]] QString g711(int stream = 1);

/// A child process that is killed when this goes.
class Child : public QProcess {
public:
    Child(const QString& program, const QStringList& arguments);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() override;

    /// All that it has printed so far.
    const QByteArray& output();

private:
    QByteArray output_;
};

class RtspServer {
public:
    /// The arguments of test-rtsp-server.
    explicit RtspServer(const QStringList& arguments = {"/cam=" + h264()});

    [[nodiscard]] int port() const { return port_; }
    [[nodiscard]] QString url(const QString& path = "/cam") const {
        return "rtsp://127.0.0.1:" + QString::number(port_) + path;
    }
    [[nodiscard]] qsizetype teardowns() { return process_.output().count("TEARDOWN"); }

private:
    Child process_;
    int port_;
};

[[nodiscard]] QByteArray jpeg(QColor colour = Qt::gray, QSize size = usualSize);
/// Grey with a dark band, so that it does not look like a covered lens.
[[nodiscard]] QByteArray scene(int flicker = 0);
[[nodiscard]] QByteArray part(const QByteArray& picture);
inline const QByteArray mjpegHead =
    "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n";

/// Sends the head, then what `next` gives for each frame number.
void streamMjpeg(Connection& client, const std::function<QByteArray(int)>& next, Duration period = 50ms);
void healthyMjpeg(Connection& client);

/// The time of each video frame in a file, in seconds and in the order of showing.
[[nodiscard]] std::vector<double> frameTimes(const QString& file);

/// Debian keeps servers off a user's PATH. Empty if it is not installed.
[[nodiscard]] QString installed(const QString& program);
[[nodiscard]] bool listensSoon(int port);

/// Runs ffmpeg or ffprobe to its end, and returns all that it printed.
QByteArray runTool(const QString& program, const QString& arguments, const QString& file);

} // namespace watchpost::test
