#include "camera/video/core_queue.h"

#include <gmock/gmock.h>

#include <optional>
#include <thread>

namespace watchpost::test {
namespace {

void waitForLength(const CoreQueue& queue, std::size_t length) {
    while (queue.length() != length)
        std::this_thread::yield();
}

TEST(CoreQueue, NoMoreWorkAtOnceThanItAdmits) {
    CoreQueue queue(2, 1h);
    const CoreQueue::Turn first(queue, {});
    std::optional<CoreQueue::Turn> second(std::in_place, queue, std::stop_token());
    std::atomic<bool> secondLeft = false;
    const std::jthread third([&] {
        const CoreQueue::Turn turn(queue, {});
        EXPECT_TRUE(secondLeft);
    });
    waitForLength(queue, 3);
    secondLeft = true;
    second.reset();
    waitForLength(queue, 1);
}

TEST(CoreQueue, FirstComeIsFirstServed) {
    CoreQueue queue(1, 1h);
    std::vector<std::size_t> served;
    {
        std::array<std::jthread, 5> decoders;
        const CoreQueue::Turn holder(queue, {});
        for (std::size_t i = 0; i < decoders.size(); ++i) {
            decoders.at(i) = std::jthread([&, i] {
                const CoreQueue::Turn turn(queue, {});
                served.push_back(i);
            });
            waitForLength(queue, i + 2);
        }
    }
    EXPECT_THAT(served, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(CoreQueue, AStuckDecoderHoldsUpNobody) {
    CoreQueue queue(1, 5ms);
    const CoreQueue::Turn stuck(queue, {});
    const CoreQueue::Turn next(queue, {});
    EXPECT_EQ(queue.length(), 2U);
}

TEST(CoreQueue, AStopEndsTheWaitAndGivesUpThePlace) {
    CoreQueue queue(1, 1h);
    const CoreQueue::Turn holder(queue, {});
    {
        const std::jthread waiter([&](const std::stop_token& stop) { const CoreQueue::Turn turn(queue, stop); });
        waitForLength(queue, 2);
    }
    EXPECT_EQ(queue.length(), 1U);
}

} // namespace
} // namespace watchpost::test
