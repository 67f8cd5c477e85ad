#include "camera/video/decode_slots.h"

#include <gmock/gmock.h>

#include <optional>
#include <thread>

namespace watchpost::test {
namespace {

void waitForLength(const DecodeSlots& queue, std::size_t length) {
    while (queue.length() != length)
        std::this_thread::yield();
}

TEST(DecodeSlots, NoMoreWorkAtOnceThanItAdmits) {
    DecodeSlots queue(2, 1h);
    const DecodeSlots::Slot first(queue, {});
    std::optional<DecodeSlots::Slot> second(std::in_place, queue, std::stop_token());
    std::atomic<bool> secondLeft = false;
    const std::jthread third([&] {
        const DecodeSlots::Slot slot(queue, {});
        EXPECT_TRUE(secondLeft);
    });
    waitForLength(queue, 3);
    secondLeft = true;
    second.reset();
    waitForLength(queue, 1);
}

TEST(DecodeSlots, FirstComeIsFirstServed) {
    DecodeSlots queue(1, 1h);
    std::vector<std::size_t> served;
    {
        std::array<std::jthread, 5> decoders;
        const DecodeSlots::Slot holder(queue, {});
        for (std::size_t i = 0; i < decoders.size(); ++i) {
            decoders.at(i) = std::jthread([&, i] {
                const DecodeSlots::Slot slot(queue, {});
                served.push_back(i);
            });
            waitForLength(queue, i + 2);
        }
    }
    EXPECT_THAT(served, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(DecodeSlots, AStuckDecoderHoldsUpNobody) {
    DecodeSlots queue(1, 5ms);
    const DecodeSlots::Slot stuck(queue, {});
    const DecodeSlots::Slot next(queue, {});
    EXPECT_EQ(queue.length(), 2U);
}

TEST(DecodeSlots, AStopEndsTheWaitAndGivesUpThePlace) {
    DecodeSlots queue(1, 1h);
    const DecodeSlots::Slot holder(queue, {});
    {
        const std::jthread waiter([&](const std::stop_token& stop) { const DecodeSlots::Slot slot(queue, stop); });
        waitForLength(queue, 2);
    }
    EXPECT_EQ(queue.length(), 1U);
}

} // namespace
} // namespace watchpost::test
