// Preloaded in place of a name server, so that no test asks a real one: "hang.invalid" never resolves, and any other
// name under .invalid is not found.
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
