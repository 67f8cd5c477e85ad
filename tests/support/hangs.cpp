// Preloaded, to hang where only the system can. "hang.invalid" never resolves and any other name under .invalid is not
// found, so that no test asks a real name server. With WATCHPOST_TEST_DISK_HANGS set, no sync ever returns. With
// WATCHPOST_TEST_CLOCK_AHEAD_S, the time of day is wrong by that many seconds. WATCHPOST_TEST_CONTROL names a file of
// two 64-bit numbers that may change meanwhile: that many seconds more, and the microseconds that a write to a clip
// takes for each kilobyte.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <ctime>
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

namespace {

struct Control {
    std::int64_t secondsAhead = 0;
    std::int64_t microsecondsPerKilobyte = 0;
};

const volatile Control& control() {
    static const Control none;
    static const char* const path = std::getenv("WATCHPOST_TEST_CONTROL");
    static const void* const mapped =
        path ? mmap(nullptr, sizeof(Control), PROT_READ, MAP_SHARED, open(path, O_RDONLY), 0) : &none;
    return *static_cast<const Control*>(mapped);
}

bool isClip(int descriptor) {
    std::array<char, 32> link{};
    std::array<char, 1024> path{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
    const std::string_view name(path.data(), std::max<ssize_t>(readlink(link.data(), path.data(), path.size()), 0));
    return name.ends_with(".mp4") || name.ends_with(".mkv");
}

} // namespace

extern "C" ssize_t write(int descriptor, const void* bytes, size_t count) {
    for (size_t done = 0; done < count && control().microsecondsPerKilobyte > 0 && isClip(descriptor); done += 1000)
        usleep(control().microsecondsPerKilobyte);
    return syscall(SYS_write, descriptor, bytes, count);
}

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
    time->tv_sec += clock == CLOCK_REALTIME ? control().secondsAhead : 0;
    return result;
}
extern "C" int gettimeofday(timeval* time, void* /*zone*/) noexcept {
    timespec exact{};
    const int result = clock_gettime(CLOCK_REALTIME, &exact);
    *time = {exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}
