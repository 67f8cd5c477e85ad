// Preloaded, to hang where only the system can. "hang.invalid" never resolves and any other name under .invalid is not
// found, so that no test asks a real name server. With WATCHPOST_TEST_DISK_HANGS set, no sync ever returns. With
// WATCHPOST_TEST_CLOCK_AHEAD_S, the time of day is wrong by that many seconds.
#include <cstdlib>
#include <string_view>

#include <ctime>
#include <dlfcn.h>
#include <netdb.h>
#include <sys/syscall.h>
#include <sys/time.h>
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
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
    const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
    if (const char* ahead = clock == CLOCK_REALTIME ? std::getenv("WATCHPOST_TEST_CLOCK_AHEAD_S") : nullptr)
        time->tv_sec += std::atol(ahead);
    return result;
}
extern "C" int gettimeofday(timeval* time, void* /*zone*/) noexcept {
    timespec exact{};
    const int result = clock_gettime(CLOCK_REALTIME, &exact);
    *time = {exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}
