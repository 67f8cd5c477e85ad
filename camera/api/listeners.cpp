#include "camera/api/listeners.h"

#include "camera/base/fault.h"
#include "camera/contract/wire_forms.h"

#include <QFile>

#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/un.h>

namespace watchpost {

Descriptor listenOnNetwork(const ApiSettings& api) {
    constexpr int unsentBytes = 128 * 1024; // So that a client that does not read holds little of the kernel's memory.
    const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(qPrintable(api.host), QByteArray::number(api.port).constData(), &hints, &found);
        code != 0)
        throw Fault(Fault::Step::Address, "cannot listen on " + api.listen() + ": " + gai_strerror(code));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, freeaddrinfo);
    Descriptor listener(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    for (const auto [level, option, value] : {std::array<int, 3>{SOL_SOCKET, SO_REUSEADDR, 1},
                                              {IPPROTO_TCP, TCP_NODELAY, 1},
                                              {IPPROTO_TCP, TCP_NOTSENT_LOWAT, unsentBytes}})
        setsockopt(listener.get(), level, option, &value, sizeof value);
    if (bind(listener.get(), address->ai_addr, address->ai_addrlen) != 0 || listen(listener.get(), SOMAXCONN) != 0)
        throw Fault(Fault::Step::Connection, "cannot listen on " + api.listen() + ": " + qt_error_string().toLower());
    return listener;
}

Descriptor listenInFolder(const QString& dataFolder) {
    // A socket's path has at most 107 bytes, and the folder's may have more.
    const Descriptor folder(open(QFile::encodeName(dataFolder).constData(), O_PATH | O_CLOEXEC));
    sockaddr_un address{.sun_family = AF_UNIX};
    std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder.get(), wire::localSocket);
    unlink(address.sun_path);
    Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (fchmod(listener.get(), S_IRUSR | S_IWUSR) != 0 ||
        bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0)
        throw Fault(Fault::Step::Connection,
                    "cannot make a socket in " + dataFolder + ": " + qt_error_string().toLower());
    return listener;
}

QByteArray readPem(const QString& path) {
    constexpr qint64 largest = 1024 * 1024;
    if (path.isEmpty())
        return {};
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Fault(Fault::Step::Certificate, "cannot read " + path + ": " + file.errorString());
    QByteArray text = file.read(largest);
    if (text.isEmpty()) // Otherwise it would mean no TLS.
        throw Fault(Fault::Step::Certificate, path + " is empty");
    return text;
}

} // namespace watchpost
