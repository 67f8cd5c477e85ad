#include "core/cancellation.h"

#include <array>

namespace watchpost {

const char* nameOf(Cause cause) {
    static constexpr std::array names{"deadline", "user", "shutdown", "failure"};
    return names.at(static_cast<std::size_t>(cause));
}

const char* nameOf(Outcome outcome) {
    static constexpr std::array names{"pending",   "timed_out", "cancelled", "passed_up",
                                      "swallowed", "failed",    "shielded",  "abandoned"};
    return names.at(static_cast<std::size_t>(outcome));
}

} // namespace watchpost
