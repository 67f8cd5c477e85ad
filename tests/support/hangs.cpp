// Preloaded, to hang where only the system can. "hang.invalid" never resolves and any other name under .invalid is not
// found, so that no test asks a real name server. With WATCHPOST_TEST_DISK_HANGS set, no sync ever returns.
#include <cstdlib>
#include <string_view>

#include <dlfcn.h>
#include <netdb.h>
#include <unistd.h>

extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* hints, addrinfo** found) {
    const std::string_view host = name ? name : "";
    while (host == "hang.invalid")
        pause();
    if (host.ends_with(".invalid"))
        return EAI_NONAME;
    return reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, hints, found);
}

extern "C" int fdatasync(int descriptor) {
    while (std::getenv("WATCHPOST_TEST_DISK_HANGS"))
        pause();
    return fsync(descriptor);
}
