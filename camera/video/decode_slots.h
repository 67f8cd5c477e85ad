// Lets a few decoders work at once, first come first served. Left to the kernel, dozens would share each core: all
// finish late, and a decoder that is set aside while it holds a lock stalls the GUI thread.
#pragma once

#include "core/clock.h"
#include "core/thread_condition.h"

#include <list>
#include <mutex>

namespace watchpost {

/// Any thread may use the slots. The line has at most one place for each decoder.
class DecodeSlots {
    struct Place;
    using Line = std::list<std::shared_ptr<Place>>;

public:
    /// Work may go on past `longestTurn`, but no longer keeps others waiting, so a stuck decoder holds up nobody.
    explicit DecodeSlots(int atOnce, Duration longestTurn = 40ms) : atOnce_(atOnce), longestTurn_(longestTurn) {}

    [[nodiscard]] static std::shared_ptr<DecodeSlots> forThisMachine();

    /// Making a slot blocks until the decoder is admitted or a stop is requested. The decoder counts as at work while
    /// its slot lives.
    class Slot {
    public:
        Slot(DecodeSlots& queue, const std::stop_token& stop);
        Slot(const Slot&) = delete;
        Slot& operator=(const Slot&) = delete;
        ~Slot();

    private:
        DecodeSlots& queue_;
        Line::iterator place_;
    };

    /// Counts the decoders that are at work or waiting.
    [[nodiscard]] std::size_t length() const;

private:
    std::shared_ptr<Place> admitNext();

    int atOnce_;
    Duration longestTurn_;
    mutable std::mutex mutex_;
    Line line_; ///< The decoders at work come first, and the waiting decoders follow.
};

} // namespace watchpost
