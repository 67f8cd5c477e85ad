// Reading a camera. Each reader blocks on its own thread until it is stopped, or throws a `Fault`.
#pragma once

#include "camera/base/address.h"
#include "camera/base/seam.h"
#include "camera/media/packet.h"
#include "camera/settings/settings.h"

#include <stop_token>

namespace watchpost {

struct SourceRequest {
    static SourceRequest of(const CameraSettings& camera, const QString& url);

    Address address;
    QString certificatePin;
    Transport transport = Transport::Auto;
    Milliseconds poll{};
    Orientation orientation;
};

/// One login pasted with the main stream serves the camera's other addresses on that host too.
[[nodiscard]] Address loggedInAddress(const CameraSettings& camera, Address address);

/// Stands in for the readers below.
inline Seam<void(const SourceRequest&, PacketSink&, const std::stop_token&)> cameraSeam;

void readSource(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);

/// Returns `readSource`, bound to a camera's stream. Throws a `Fault` for a stream that cannot be dialled.
[[nodiscard]] PacketSource sourceOf(const CameraSettings& camera, const QString& url);

void readRtsp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readHttp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readRtmp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readFile(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readUsb(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);

} // namespace watchpost
