#include "camera/base/fault.h"
#include "camera/base/helpers.h"
#include "camera/source/jpeg_splitter.h"
#include "camera/source/source.h"

#include <QProcess>
#include <QScopeGuard>

#include <unistd.h>

namespace watchpost {
namespace {

constexpr int pollMilliseconds = 100;

} // namespace

void readUsb(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    const QString& device = request.address.path;
    if (access(device.toUtf8().constData(), R_OK | W_OK) != 0)
        throw Fault(Fault::Step::Connection, "cannot open " + device + ": " + qt_error_string().toLower());

    QProcess helper;
    helper.setStandardErrorFile(QProcess::nullDevice());
    helper.start(helperPath("watchpost-usb"), {device});
    const auto end = qScopeGuard([&] {
        helper.kill();
        helper.waitForFinished(-1);
    });
    if (!helper.waitForStarted(-1))
        throw Fault(Fault::Step::Connection, "USB support (watchpost-usb) did not start: " + helper.errorString());

    JpegSplitter splitter([&sink, track = Track::of(Track::Picture::Jpeg)](QByteArrayView jpeg) {
        sink.connected();
        sink.take(Packet::ofPicture(track, jpeg));
    });
    while (helper.state() == QProcess::Running) {
        if (stop.stop_requested())
            return;
        helper.waitForReadyRead(pollMilliseconds);
        splitter.feed(helper.readAllStandardOutput());
    }
    if (helper.exitStatus() == QProcess::NormalExit && helper.exitCode() == 1)
        throw Fault(Fault::Step::Connection, device + " is in use, or is no camera");
    throw Fault(Fault::Step::Stream, device + " stopped sending pictures");
}

} // namespace watchpost
