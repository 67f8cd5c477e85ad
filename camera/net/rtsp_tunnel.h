// Does for FFmpeg what version 5.1 cannot: verify the certificate of an rtsps camera, answer a SHA-256 challenge, and
// dial again after a camera has hung up on a challenge. libcurl makes the connection, and FFmpeg speaks plain RTSP to
// one loopback port that leads into it and closes behind its first caller.
#pragma once

#include "camera/base/descriptor.h"
#include "camera/net/http.h"
#include "camera/net/rtsp_login.h"

#include <thread>

namespace watchpost {

class RtspTunnel {
public:
    enum class Login : std::uint8_t { ByCaller, ByTunnel };

    /// Blocks until the camera is connected and trusted, or throws a `Fault`.
    RtspTunnel(const Address& camera, QString certificatePin, Login login, const std::stop_token& stop);

    [[nodiscard]] const Address& entrance() const { return entrance_; }

private:
    void dial(const std::stop_token& stop);
    void relay(const std::stop_token& stop);
    /// Each function here that returns a bool tells whether its end of the tunnel is still open.
    bool readCaller(const std::stop_token& stop);
    bool readCamera(const std::stop_token& stop);
    bool sendToCaller(QByteArrayView bytes, const std::stop_token& stop);
    void sendToCamera(QByteArrayView bytes, const std::stop_token& stop);
    bool dialAgain(const std::stop_token& stop);

    Address camera_;
    QString certificatePin_;
    std::optional<HttpRequest> connection_;
    curl_socket_t remote_ = CURL_SOCKET_BAD;
    Address entrance_;
    std::optional<RtspLogin> login_;
    Descriptor listener_;
    Descriptor caller_;
    std::jthread thread_;
};

} // namespace watchpost
