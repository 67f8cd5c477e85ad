#include "camera/api/listeners.h"

#include "camera/base/fault.h"
#include "camera/base/socket_address.h"
#include "camera/contract/wire_forms.h"

#include <QFile>

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/stat.h>

namespace watchpost {

Descriptor listenOnNetwork(const ApiSettings& api) {
    constexpr int unsentBytes = 128 * 1024; // A client that does not read then holds little kernel memory.
    const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code =
            getaddrinfo(qPrintable(api.host()), QByteArray::number(api.port()).constData(), &hints, &found);
        code != 0)
        throw Fault(Fault::Step::Address, "cannot listen on " + api.listen + ": " + gai_strerror(code));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, freeaddrinfo);
    Descriptor listener(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    for (const auto [level, option, value] : {std::array<int, 3>{SOL_SOCKET, SO_REUSEADDR, 1},
                                              {IPPROTO_TCP, TCP_NODELAY, 1},
                                              {IPPROTO_TCP, TCP_NOTSENT_LOWAT, unsentBytes}})
        setsockopt(listener.get(), level, option, &value, sizeof value);
    if (bind(listener.get(), address->ai_addr, address->ai_addrlen) != 0 || listen(listener.get(), SOMAXCONN) != 0)
        throw Fault(Fault::Step::Connection, "cannot listen on " + api.listen + ": " + qt_error_string().toLower());
    return listener;
}

Descriptor listenInFolder(const QString& dataFolder) {
    const SocketAddress address(dataFolder, wire::localSocket);
    unlink(address.path());
    Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (fchmod(listener.get(), S_IRUSR | S_IWUSR) != 0 ||
        bind(listener.get(), address.get(), SocketAddress::size) != 0 || listen(listener.get(), SOMAXCONN) != 0)
        throw Fault(Fault::Step::Connection,
                    "cannot make a socket in " + dataFolder + ": " + qt_error_string().toLower());
    return listener;
}

} // namespace watchpost
