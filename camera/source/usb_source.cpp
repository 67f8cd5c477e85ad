#include "camera/source/source.h"

#include "camera/fault.h"
#include "camera/source/usb_capture.h"

#include <QCoreApplication>
#include <QLibrary>

#include <unistd.h>

namespace watchpost {
namespace {

auto loadCapture() {
    QLibrary module;
    for (const char* folder : {"/", "/" WATCHPOST_MODULES_FROM_BINARY "/"}) {
        module.setFileName(QCoreApplication::applicationDirPath() + folder + "libwatchpost_usb.so");
        if (const QFunctionPointer capture = module.resolve("watchpostCaptureUsb"))
            return reinterpret_cast<decltype(&watchpostCaptureUsb)>(capture);
    }
    throw Fault(Fault::Step::Connection, "USB support did not load: " + module.errorString());
}

} // namespace

void readUsb(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    const QString& device = request.address.path;
    if (access(device.toUtf8().constData(), R_OK | W_OK) != 0)
        throw Fault(Fault::Step::Connection, "cannot open " + device + ": " + qt_error_string().toLower());

    struct Context {
        PacketSink& sink;
        const std::stop_token& stop;
        std::shared_ptr<const Track> track = Track::of(Track::Picture::Jpeg);
    } context{sink, stop};
    const auto receive = [](void* opaque, const unsigned char* jpeg, std::size_t size) {
        const auto& self = *static_cast<Context*>(opaque);
        self.sink.connected();
        self.sink.take(Packet::ofPicture(self.track, QByteArrayView(jpeg, static_cast<qsizetype>(size))));
        return !self.stop.stop_requested();
    };
    if (!loadCapture()(device.toUtf8().constData(), receive, &context))
        throw Fault(Fault::Step::Connection, device + " is in use, or is no camera");
    throw Fault(Fault::Step::Stream, device + " stopped sending pictures");
}

} // namespace watchpost
