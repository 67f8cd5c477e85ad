// Made-up histories of events, modes, outages of the target and restarts, on a virtual clock.
#include "camera/alert/alert_queue.h"
#include "camera/alert/alert_rules.h"
#include "core/simulation.h"
#include "tests/support/activities.h"
#include "tests/support/seeds.h"
#include "tests/support/waiting.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

/// The rules and the queue as the worker joins them, beside the test's own account of what was to be told.
class AlertHistory {
public:
    explicit AlertHistory(int seed) : dice_(seed) {
        alert_.on << "motion.start" << "object.start";
        alert_.after = std::chrono::seconds(dice_.oneOf({0, 5, 30}));
        alert_.modes = dice_.oneIn(2) ? QStringList("away") : QStringList();
        dailyLimit_ = dice_.oneOf({0, 10, 250});
        start({});
    }

    void play() {
        for (int step = 0; step < 25; ++step) {
            act(cameras_.at(dice_.between(0, 1)));
            pass(std::chrono::seconds(dice_.oneOf({1, 4, 20, 70})));
        }
        targetIsUp_ = true;
        pass(40s);
        pass(5s);
        pass(25s);
        for (const Camera& camera : cameras_) {
            EXPECT_FALSE(camera.owed) << camera.id.toStdString() << " was lost, and nobody was told";
            EXPECT_EQ(camera.believedLost, camera.lostAt.has_value()) << camera.id.toStdString();
        }
    }

private:
    struct Camera {
        QString id;
        std::optional<TimePoint> lostAt;
        bool believedLost = false; ///< By the owner, from the messages.
        bool owed = false;
        bool counted = false; ///< This outage has been found long enough.
        WallTime quietUntil = 0;
        std::vector<TimeRange> toBeTold; ///< When activity happened that may be told.
    };

    void start(const QJsonObject& saved) {
        rules_.reset();
        rules_.emplace(alert_, station_, board_.emplace(station_, bus_), mode_, bus_.activities);
        QObject::connect(&*board_, &TroubleBoard::changed, [this] { rules_->followBoard(); });
        QObject::connect(&bus_, &EventBus::publish, &*board_, [this](const Event& event) { rules_->hear(event); });
        rules_->restore(saved["troubles"].toArray());
        queue_.emplace(mode_).restore(saved);
        queue_->setDailyLimit(dailyLimit_);
        for (const Camera& camera : cameras_)
            report(camera);
    }

    void report(const Camera& camera) {
        const CameraRef ref{camera.id, camera.id};
        bus_.publish(camera.lostAt ? Event(event::CameraLost{.camera = ref, .since = *camera.lostAt})
                                   : event::CameraLive{ref});
    }

    void act(Camera& camera) {
        switch (dice_.between(0, 7)) {
        case 0:
        case 1:
            camera.lostAt = camera.lostAt ? std::nullopt : std::optional(now());
            camera.counted = false;
            report(camera);
            break;
        case 2:
            mode_.mode = dice_.oneOf({Mode::Home, Mode::Away});
            break;
        case 3:
            keepQuiet(dice_.oneIn(2) ? camera.id : QString());
            break;
        case 4:
            targetIsUp_ = !targetIsUp_;
            break;
        case 5:
            restart();
            break;
        default:
            move(camera);
        }
    }

    void keepQuiet(const QString& id) {
        const WallTime until = wallTimeNow() + (1000 * dice_.between(5, 200)) + 500;
        mode_.quiets.push_back({id, until});
        for (Camera& camera : cameras_)
            camera.quietUntil =
                id.isEmpty() || id == camera.id ? std::max(camera.quietUntil, until) : camera.quietUntil;
    }

    void restart() {
        QJsonObject saved{{"troubles", rules_->saved()}};
        queue_->saveTo(saved);
        start(saved);
    }

    void move(Camera& camera) {
        const CameraRef ref{camera.id, camera.id};
        const WallTime before = wallTimeNow();
        bus_.publish(dice_.oneIn(2) ? Event(motionAt(ref)) : objectAt(ref, "person"));
        if (wallTimeNow() + 500 > camera.quietUntil && (alert_.modes.isEmpty() || mode_.mode == Mode::Away))
            camera.toBeTold.push_back({before, wallTimeNow() + 1});
    }

    void pass(Milliseconds span) {
        simulation_.advance(span);
        for (Camera& camera : cameras_) {
            if (camera.lostAt && !camera.counted && now() - *camera.lostAt >= alert_.after) {
                camera.counted = true;
                camera.owed = !camera.believedLost;
            }
        }
        for (Message& message : rules_->takeDue())
            queue_->add(std::move(message));
        for (auto batch = queue_->next(); batch && targetIsUp_; batch = queue_->next()) {
            for (const auto& entry : batch->entries)
                receive(*entry);
            queue_->noteSent(*batch);
        }
    }

    void receive(const Message& message) {
        for (Camera& camera : cameras_) {
            if (message.kind == Message::Kind::Activity && message.cameraId == camera.id) {
                EXPECT_GE(wallTimeNow(), camera.quietUntil) << "sent during a quiet time";
                EXPECT_TRUE(std::ranges::any_of(camera.toBeTold, [&](TimeRange range) {
                    return range.holds(message.happened);
                })) << "it happened during a quiet time, or at home";
            } else if (message.event["cameras"].toArray().contains(camera.id)) {
                camera.believedLost = message.about() == "camera.lost";
                camera.owed = camera.owed && !camera.believedLost;
            }
        }
    }

    Dice dice_;
    Simulation simulation_;
    EventBus bus_;
    Settings station_{.cameras = {{.name = "a"}, {.name = "b"}}};
    std::array<Camera, 2> cameras_{{{"a"}, {"b"}}};
    AlertSettings alert_;
    StationMode mode_;
    int dailyLimit_ = 0;
    bool targetIsUp_ = true;
    std::optional<TroubleBoard> board_;
    std::optional<AlertRules> rules_;
    std::optional<AlertQueue> queue_;
};

class AlertHistories : public TenThousandSeeds {};

TEST_P(AlertHistories, EachTroubleIsToldAndNoActivityWhileItWasToBeQuiet) {
    forEachSeed([](int seed) { AlertHistory(seed).play(); });
}

INSTANTIATE_TEST_SUITE_P(Seeded, AlertHistories, TenThousandSeeds::shares());

} // namespace
} // namespace watchpost::test
