#include "camera/source/source.h"

#include "camera/base/fault.h"
#include "camera/media/sound_encoder.h"

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {

namespace {

/// Gives the video the orientation that the user has set, and the sound a form that a clip can hold.
class FittingSink final : public PacketSink {
public:
    FittingSink(PacketSink& sink, Orientation orientation) : sink_(sink), orientation_(orientation) {}

    void connected() override { sink_.connected(); }
    void soundRefused() override { sink_.soundRefused(); }

    void take(const Packet& packet) override {
        if (packet.track->video) {
            if (original_ != packet.track)
                fit(packet.track);
            Packet changed = packet;
            changed.track = fitted_;
            sink_.take(changed);
        } else if (encoder_) {
            for (const Packet& encoded : encoder_->encode(packet))
                sink_.take(encoded);
        } else if (fitted_ && fitted_->sound) {
            sink_.take(packet);
        }
    }

private:
    void fit(const std::shared_ptr<const Track>& video) {
        original_ = video;
        fitted_ = video->copy();
        if (orientation_ != Orientation())
            fitted_->orientation.aspect = orientation_.aspect;
        if (orientation_.rotation != 0)
            fitted_->orientation.rotation = orientation_.rotation;
        encoder_.reset();
        if (!video->sound || holdsSound("matroska", *video->sound))
            return;
        if (avcodec_find_decoder(video->sound->codec->codec_id)) {
            fitted_->sound = encoder_.emplace(*video->sound).track();
        } else {
            fitted_->sound.reset();
            sink_.soundRefused();
        }
    }

    PacketSink& sink_;
    Orientation orientation_;
    std::shared_ptr<const Track> original_;
    std::shared_ptr<Track> fitted_;
    std::optional<SoundEncoder> encoder_;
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
    FittingSink sink(destination, request.orientation);
    const QString& scheme = request.address.scheme;
    if (cameraSeam)
        cameraSeam(request, sink, stop);
    else if (scheme.startsWith("rtsp"))
        readRtsp(request, sink, stop);
    else if (scheme.startsWith("http"))
        readHttp(request, sink, stop);
    else if (scheme == "rtmp")
        readRtmp(request, sink, stop);
    else if (scheme == "usb")
        readUsb(request, sink, stop);
    else
        readFile(request, sink, stop);
}

PacketSource sourceOf(const CameraSettings& camera, const QString& url) {
    return {std::bind_front(&readSource, SourceRequest::of(camera, url)), camera.privacy};
}

} // namespace watchpost
