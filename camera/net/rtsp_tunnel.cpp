#include "camera/net/rtsp_tunnel.h"

#include <arpa/inet.h>
#include <poll.h>

namespace watchpost {
namespace {

constexpr int stopCheckMilliseconds = 50;

using Buffer = std::array<char, 16384>;

bool waitUntilReady(int descriptor, short events, const std::stop_token& stop) {
    pollfd entry{descriptor, events, 0};
    while (poll(&entry, 1, stopCheckMilliseconds) <= 0) {
        if (stop.stop_requested())
            return false;
    }
    return true;
}

} // namespace

RtspTunnel::RtspTunnel(const Address& camera, QString certificatePin, Login login, const std::stop_token& stop)
    : camera_(camera), certificatePin_(std::move(certificatePin)), entrance_(camera),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    dial(stop);
    sockaddr_in local{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof local;
    auto* generic = reinterpret_cast<sockaddr*>(&local);
    if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), 1) != 0 ||
        getsockname(listener_.get(), generic, &size) != 0)
        throw Fault(Fault::Step::Connection, "cannot open a local port for RTSP: " + qt_error_string());
    entrance_.scheme = "rtsp";
    entrance_.host = "127.0.0.1";
    entrance_.port = ntohs(local.sin_port);
    if (login == Login::ByTunnel) {
        entrance_.username.clear();
        login_.emplace(camera_, entrance_);
    }
    thread_ = std::jthread([this](const std::stop_token& closing) { relay(closing); });
}

void RtspTunnel::dial(const std::stop_token& stop) {
    const bool tls = camera_.scheme == "rtsps";
    const int standardPort = tls ? 322 : 554;
    connection_.emplace(Address{.scheme = tls ? "https" : "http",
                                .host = camera_.host,
                                .port = camera_.port < 0 ? standardPort : camera_.port},
                        certificatePin_);
    connection_->aimAtCamera();
    connection_->set(CURLOPT_CONNECT_ONLY, 1L);
    connection_->set(CURLOPT_SSL_ENABLE_ALPN, 0L);
    connection_->perform(stop);
    curl_easy_getinfo(connection_->handle(), CURLINFO_ACTIVESOCKET, &remote_);
}

void RtspTunnel::relay(const std::stop_token& stop) {
    if (!waitUntilReady(listener_.get(), POLLIN, stop))
        return;
    caller_ = Descriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    listener_ = Descriptor();
    // The last round, after the stop, carries TEARDOWN.
    for (bool last = false; !last;) {
        std::array<pollfd, 2> ends{{{caller_.get(), POLLIN, 0}, {remote_, POLLIN, 0}}};
        poll(ends.data(), ends.size(), stopCheckMilliseconds);
        last = stop.stop_requested();
        if (!readCaller(stop))
            break;
        if (!readCamera(stop) && !dialAgain(stop)) {
            readCaller(stop);
            break;
        }
    }
    caller_ = Descriptor();
}

bool RtspTunnel::dialAgain(const std::stop_token& stop) try {
    const QByteArray request = login_ ? login_->requestAfterHangUp() : QByteArray();
    if (request.isEmpty())
        return false;
    dial(stop);
    sendToCamera(request, stop);
    return true;
} catch (const std::exception&) {
    return false; // The caller sees its connection close.
}

bool RtspTunnel::readCaller(const std::stop_token& stop) {
    Buffer buffer;
    const ssize_t size = recv(caller_.get(), buffer.data(), buffer.size(), 0);
    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    const QByteArray bytes = QByteArray::fromRawData(buffer.data(), size);
    sendToCamera(login_ ? login_->takeFromClient(bytes).toCamera : bytes, stop);
    return true;
}

bool RtspTunnel::readCamera(const std::stop_token& stop) {
    Buffer buffer;
    while (true) {
        std::size_t size = 0;
        const CURLcode code = curl_easy_recv(connection_->handle(), buffer.data(), buffer.size(), &size);
        if (code != CURLE_OK || size == 0)
            return code == CURLE_AGAIN;
        const QByteArray bytes = QByteArray::fromRawData(buffer.data(), static_cast<qsizetype>(size));
        const RtspLogin::Output output = login_ ? login_->takeFromCamera(bytes) : RtspLogin::Output{.toClient = bytes};
        sendToCamera(output.toCamera, stop);
        if (!sendToCaller(output.toClient, stop))
            return false;
    }
}

/// A failed send is not reported here. The failure shows when the connection is next read.
void RtspTunnel::sendToCamera(QByteArrayView bytes, const std::stop_token& stop) {
    while (!bytes.isEmpty()) {
        std::size_t sent = 0;
        const CURLcode code = curl_easy_send(connection_->handle(), bytes.data(), bytes.size(), &sent);
        bytes = bytes.sliced(static_cast<qsizetype>(sent));
        if (code != CURLE_OK && (code != CURLE_AGAIN || !waitUntilReady(remote_, POLLOUT, stop)))
            return;
    }
}

bool RtspTunnel::sendToCaller(QByteArrayView bytes, const std::stop_token& stop) {
    while (!bytes.isEmpty()) {
        const ssize_t sent = send(caller_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && (errno != EAGAIN || !waitUntilReady(caller_.get(), POLLOUT, stop)))
            return false;
        bytes = bytes.sliced(std::max<ssize_t>(sent, 0));
    }
    return true;
}

} // namespace watchpost
