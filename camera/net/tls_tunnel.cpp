#include "camera/net/tls_tunnel.h"

#include <arpa/inet.h>
#include <poll.h>

namespace watchpost {
namespace {

constexpr int standardPort = 322;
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

TlsTunnel::TlsTunnel(const Address& camera, const QString& certificatePin, const std::stop_token& stop)
    : connection_({.scheme = "https", .host = camera.host, .port = camera.port < 0 ? standardPort : camera.port},
                  certificatePin),
      entrance_(camera), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    connection_.aimAtCamera();
    connection_.set(CURLOPT_CONNECT_ONLY, 1L);
    connection_.set(CURLOPT_SSL_ENABLE_ALPN, 0L);
    connection_.perform(stop);

    sockaddr_in local{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof local;
    auto* generic = reinterpret_cast<sockaddr*>(&local);
    if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), 1) != 0 ||
        getsockname(listener_.get(), generic, &size) != 0)
        throw Fault(Fault::Step::Connection, "cannot open a local port for TLS: " + qt_error_string());
    entrance_.scheme = "rtsp";
    entrance_.host = "127.0.0.1";
    entrance_.port = ntohs(local.sin_port);
    thread_ = std::jthread([this](const std::stop_token& closing) { relay(closing); });
}

void TlsTunnel::relay(const std::stop_token& stop) {
    if (!waitUntilReady(listener_.get(), POLLIN, stop))
        return;
    const Descriptor local(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    listener_ = Descriptor();
    curl_socket_t remote = CURL_SOCKET_BAD;
    curl_easy_getinfo(connection_.handle(), CURLINFO_ACTIVESOCKET, &remote);

    // The last round, after the stop, carries TEARDOWN.
    for (bool last = false; !last;) {
        std::array<pollfd, 2> ends{{{local.get(), POLLIN, 0}, {remote, POLLIN, 0}}};
        poll(ends.data(), ends.size(), stopCheckMilliseconds);
        last = stop.stop_requested();
        if (!toCamera(local.get(), remote, stop))
            return;
        if (!fromCamera(local.get(), stop)) {
            toCamera(local.get(), remote, stop);
            return;
        }
    }
}

bool TlsTunnel::toCamera(int local, int remote, const std::stop_token& stop) {
    Buffer buffer;
    const ssize_t size = recv(local, buffer.data(), buffer.size(), 0);
    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    for (std::size_t done = 0; std::cmp_less(done, size);) {
        std::size_t sent = 0;
        const CURLcode code = curl_easy_send(connection_.handle(), buffer.data() + done, size - done, &sent);
        if (code != CURLE_OK && (code != CURLE_AGAIN || !waitUntilReady(remote, POLLOUT, stop)))
            return false;
        done += sent;
    }
    return true;
}

bool TlsTunnel::fromCamera(int local, const std::stop_token& stop) {
    Buffer buffer;
    while (true) {
        std::size_t size = 0;
        const CURLcode code = curl_easy_recv(connection_.handle(), buffer.data(), buffer.size(), &size);
        if (code != CURLE_OK || size == 0)
            return code == CURLE_AGAIN;
        for (std::size_t done = 0; done < size;) {
            const ssize_t sent = send(local, buffer.data() + done, size - done, MSG_NOSIGNAL);
            if (sent < 0 && (errno != EAGAIN || !waitUntilReady(local, POLLOUT, stop)))
                return false;
            done += std::max<ssize_t>(sent, 0);
        }
    }
}

} // namespace watchpost
