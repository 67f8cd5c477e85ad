// The nested deadlines of one upload, on the virtual clock.
#include "camera/uplink/upload.h"
#include "tests/core/fixture.h"

namespace watchpost::test {
namespace {

class ScriptedTarget final : public Target {
public:
    Async<QString> send(Delivery delivery) override {
        co_await carry(std::move(delivery));
        co_return QString();
    }
    Async<> carry(Delivery delivery) {
        tries.push_back(now().time_since_epoch());
        co_await script(delivery);
    }
    Async<> test() override { throw std::logic_error("an upload runs no test"); }

    std::function<Async<>(const Delivery&)> script;
    std::vector<Duration> tries;
};

class UploadDeadlines : public OnVirtualClock {
protected:
    std::string send(qint64 bytes) { return endingOfBody(upload.run({.bytes = bytes}, {})); }

    ScriptedTarget target;
    Pacing pacing;
    Upload upload{target, pacing, {}};
};

TEST_F(UploadDeadlines, AttemptsRepeatUntilTheBudgetForThatSizeIsSpent) {
    target.script = [](const Delivery&) { return nap(1h); };
    EXPECT_EQ(send(10 * Upload::bytesPerSecond), "timeout upload@40000");
    EXPECT_EQ(target.tries.size(), 4U);
}

TEST_F(UploadDeadlines, ALargeFileOnASlowLinkGetsThroughWhileItMakesProgress) {
    target.script = [](const Delivery& delivery) -> Async<> {
        for (qint64 sent = 0; sent < delivery.file.bytes; sent += 10'000) {
            co_await sleep(9s);
            delivery.onProgress(sent + 10'000);
        }
    };
    EXPECT_EQ(send(10'000'000), "ok@9000000");
    EXPECT_EQ(target.tries.size(), 1U);
}

TEST_F(UploadDeadlines, SendingTheSameBytesAgainBuysNoTime) {
    target.script = [](const Delivery& delivery) {
        delivery.onProgress(50);
        return nap(1h);
    };
    EXPECT_EQ(send(100), "timeout upload@30000");
}

TEST_F(UploadDeadlines, RetryAfterIsHonoured) {
    target.script = [this](const Delivery&) -> Async<> {
        if (target.tries.size() == 1)
            throw Refusal(Fault::Step::Path, "busy", false, 20s);
        co_return;
    };
    EXPECT_EQ(send(100), "ok@20000");
}

} // namespace
} // namespace watchpost::test
