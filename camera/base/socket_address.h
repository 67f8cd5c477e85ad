// The address of a Unix socket in a folder. A socket's path has at most 107 bytes and the folder's may have more, so
// the address leads through a descriptor, and is valid only while this object lives.
#pragma once

#include "camera/base/descriptor.h"

#include <QFile>

#include <cstdio>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace watchpost {

class SocketAddress {
public:
    SocketAddress(const QString& folder, const char* name)
        : folder_(open(QFile::encodeName(folder).constData(), O_PATH | O_CLOEXEC)) {
        std::snprintf(address_.sun_path, sizeof address_.sun_path, "/proc/self/fd/%d/%s", folder_.get(), name);
    }

    static constexpr socklen_t size = sizeof(sockaddr_un);
    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }
    [[nodiscard]] const char* path() const { return address_.sun_path; }

private:
    Descriptor folder_;
    sockaddr_un address_{.sun_family = AF_UNIX};
};

} // namespace watchpost
