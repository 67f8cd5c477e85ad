#include "camera/source/source.h"

#include "camera/base/fault.h"

#include <condition_variable>
#include <mutex>

namespace watchpost {

SourceRequest SourceRequest::of(const CameraSettings& camera, const QString& url) {
    if (camera.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it; "
                                        "unlock the keyring, or enter the password again");
    Address address = Address::ofCamera(url);
    // One login pasted with the main stream serves the sub-stream of the same host too.
    if (const Address main = Address::ofCamera(camera.url); address.username.isEmpty() && main.host == address.host) {
        address.username = main.username;
        address.password = main.password;
    }
    return {address.loggedInWith(camera.access), camera.access.certificatePin, camera.transport, camera.poll};
}

void readSource(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    captureAvLog();
    const QString& scheme = request.address.scheme;
    if (scheme.startsWith("rtsp"))
        readRtsp(request, sink, stop);
    else if (scheme.startsWith("http"))
        readHttp(request, sink, stop);
    else if (scheme == "usb")
        readUsb(request, sink, stop);
    else
        readFile(request, sink, stop);
}

std::function<void(PacketSink&, const std::stop_token&)> readerOf(const CameraSettings& camera, const QString& url) {
    return std::bind_front(&readSource, SourceRequest::of(camera, url));
}

bool pauseUntil(TimePoint time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
}

} // namespace watchpost
