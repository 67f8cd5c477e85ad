// FFmpeg 5.1 cannot verify the certificate of an rtsps camera. So libcurl makes and verifies the TLS connection, and
// FFmpeg speaks plain RTSP to one loopback port that leads into it and closes behind its first caller.
#pragma once

#include "camera/base/descriptor.h"
#include "camera/net/http.h"

#include <thread>

namespace watchpost {

class TlsTunnel {
public:
    /// Blocks until the camera is connected and trusted, or throws a `Fault`.
    TlsTunnel(const Address& camera, const QString& certificatePin, const std::stop_token& stop);

    [[nodiscard]] const Address& entrance() const { return entrance_; }

private:
    void relay(const std::stop_token& stop);
    bool toCamera(int local, int remote, const std::stop_token& stop);
    bool fromCamera(int local, const std::stop_token& stop);

    HttpRequest connection_;
    Address entrance_;
    Descriptor listener_;
    std::jthread thread_;
};

} // namespace watchpost
