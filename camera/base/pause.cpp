#include "camera/base/pause.h"

#include <condition_variable>
#include <mutex>

namespace watchpost {

bool pauseUntil(TimePoint time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
}

} // namespace watchpost
