// Reading a camera. Each reader blocks on its own thread until it is stopped, or throws a `Fault`.
#pragma once

#include "camera/net/address.h"
#include "camera/settings/settings.h"
#include "camera/source/packet.h"

#include <stop_token>

namespace watchpost {

struct SourceRequest {
    static SourceRequest of(const CameraSettings& camera, const QString& url);

    Address address;
    QString certificatePin;
    Transport transport = Transport::Tcp;
    Milliseconds poll{};
};

/// Called on the reader's thread.
class PacketSink {
public:
    virtual ~PacketSink() = default;
    /// The camera has answered and let us in.
    virtual void connected() = 0;
    virtual void take(const Packet& packet) = 0;
};

void readSource(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);

void readRtsp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readHttp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readFile(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
void readUsb(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);

/// Blocks until the time has come, and says so; false if it was stopped first.
bool pauseUntil(TimePoint time, const std::stop_token& stop);

} // namespace watchpost
