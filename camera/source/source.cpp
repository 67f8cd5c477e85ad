#include "camera/source/source.h"

#include "camera/base/fault.h"

#include <condition_variable>
#include <mutex>

namespace watchpost {

namespace {

/// Gives the video the orientation that the user has set.
class OrientingSink final : public PacketSink {
public:
    OrientingSink(PacketSink& sink, Orientation orientation) : sink_(sink), orientation_(orientation) {}

    void connected() override { sink_.connected(); }
    void soundRefused() override { sink_.soundRefused(); }
    void take(const Packet& packet) override {
        if (!packet.track->video || orientation_ == Orientation()) {
            sink_.take(packet);
            return;
        }
        if (original_ != packet.track) {
            original_ = packet.track;
            oriented_ = original_->copy();
            oriented_->orientation = orientation_;
        }
        Packet changed = packet;
        changed.track = oriented_;
        sink_.take(changed);
    }

private:
    PacketSink& sink_;
    Orientation orientation_;
    std::shared_ptr<const Track> original_;
    std::shared_ptr<Track> oriented_;
};

} // namespace

Address loggedInAddress(const CameraSettings& camera, Address address) {
    if (camera.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it; "
                                        "unlock the keyring, or enter the password again");
    if (const Address main = Address::ofCamera(camera.url); address.username.isEmpty() && main.host == address.host) {
        address.username = main.username;
        address.password = main.password;
    }
    return address.loggedInWith(camera.access);
}

SourceRequest SourceRequest::of(const CameraSettings& camera, const QString& url) {
    return {loggedInAddress(camera, Address::ofCamera(url)), camera.access.certificatePin, camera.transport,
            camera.poll, camera.orientation};
}

void readSource(const SourceRequest& request, PacketSink& destination, const std::stop_token& stop) {
    captureAvLog();
    OrientingSink sink(destination, request.orientation);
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
