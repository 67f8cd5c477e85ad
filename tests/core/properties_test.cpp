// Random task trees, full of ties, cancelled at every point where a task is suspended.
#include "tests/conformance/interpreter.h"
#include "tests/core/fixture.h"

#include <random>
#include <set>

namespace watchpost::test {
namespace {

class RandomProgram {
public:
    explicit RandomProgram(unsigned seed) : random_(seed) {}

    QJsonArray block(int depth) {
        QJsonArray steps;
        for (int count = 1 + below(2); count > 0; --count)
            steps << step(depth);
        return steps;
    }

private:
    int below(int limit) { return static_cast<int>(random_() % limit); }

    QJsonObject step(int depth) {
        static const QStringList leaves{"sleep", "sleep", "sleep", "reschedule", "raise"};
        static const QStringList nodes{"timeout", "wait_for", "finally", "finally",
                                       "catch",   "shield",   "gather",  "group"};
        static const QStringList endings{"timeout", "error", "errors", "cancelled"};
        // So few different times that most timers tie with another.
        QJsonObject made{{"id", ++lastId_}, {"ms", below(4)}, {"op", depth == 0 ? leaves[below(5)] : nodes[below(8)]}};
        if (depth > 0) {
            made["body"] = block(depth - 1);
            made["cleanup"] = block(below(depth));
            made["handler"] = block(0);
            made["children"] = QJsonArray{block(depth - 1), block(depth - 1)};
            made["what"] = endings[below(4)];
            made["return_exceptions"] = below(2) == 0;
        }
        return made;
    }

    std::mt19937 random_;
    int lastId_ = 0;
};

void collect(const TaskList& tasks, std::vector<TaskNode*>& all) {
    for (TaskNode& task : tasks) {
        all.push_back(&task);
        collect(task.children(), all);
    }
}

/// Acts at the nth suspension, in the turn that follows it. Returns whether there were that many.
bool runAndInterrupt(const QJsonArray& program, int nth, bool shutDown) {
    Interpreter interpreter;
    Simulation simulation;
    Witness witness;
    interpreter.start(program);
    const bool reached = simulation.run([&]() -> Async<bool> {
        // With nothing ready to run, it waits for the next timer; so it sees every round of the scheduler.
        for (int passed = 0; true;) {
            std::vector<TaskNode*> tasks;
            collect(simulation.runtime().tasks(), tasks);
            std::erase(tasks, &currentTask());
            if (tasks.empty())
                co_return false;
            if (nth < passed + std::ssize(tasks)) {
                if (shutDown)
                    EXPECT_THAT((co_await shutdown(1h)).unfinished, IsEmpty());
                else
                    tasks[nth - passed]->cancel({});
                co_return true;
            }
            passed += static_cast<int>(tasks.size());
            if (simulation.runtime().hasReadyTasks())
                co_await yield();
            else
                co_await sleepUntil(simulation.runtime().nextTimer().value());
        }
    });
    if (shutDown)
        EXPECT_TRUE(simulation.runtime().tasks().empty()) << "a task outlived shutdown";
    simulation.finish();

    EXPECT_EQ(interpreter.cleanupsRun, interpreter.cleanupsDue);
    EXPECT_EQ(interpreter.frameToken.use_count(), 1) << "a frame leaked";
    std::vector<std::uint64_t> ended;
    std::map<std::uint64_t, std::string> ownerByOrigin;
    for (const Cancellation& request : witness.ended) {
        ended.push_back(request.id);
        EXPECT_NE(request.outcome, Outcome::Pending);
        EXPECT_EQ(ownerByOrigin.try_emplace(request.originId, request.reason.owner).first->second,
                  request.reason.owner);
    }
    std::ranges::sort(ended);
    EXPECT_EQ(ended, witness.requested) << "each request ends exactly once";
    return reached;
}

TEST(Property, CleanupFramesAndReportsBalanceWhereverACancelOrAShutdownLands) {
    int runs = 0;
    for (unsigned seed = 1; seed <= 60 && !HasFailure(); ++seed) {
        const QJsonArray program = RandomProgram(seed).block(seed % 6 == 0 ? 3 : 2);
        for (int nth = 0; !HasFailure(); ++nth, ++runs) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", suspension " + std::to_string(nth));
            if (!runAndInterrupt(program, nth, false))
                break;
            runAndInterrupt(program, nth, true);
        }
    }
    EXPECT_GT(runs, 1000);
}

Async<const void*> stackPosition() { co_return __builtin_frame_address(0); }

TEST(Property, AMillionAwaitsThatFinishAtOnceDoNotGrowTheStack) {
    Simulation().run([]() -> Async<> {
        std::set<const void*> positions;
        for (int i = 0; i < 1'000'000; ++i)
            positions.insert(co_await stackPosition());
        EXPECT_EQ(positions.size(), 1U);
    });
}

TEST(Property, TimersFireInOrderWhateverIsRemoved) {
    Simulation simulation;
    std::mt19937 random(1);
    std::vector<Task<>> sleepers;
    sleepers.reserve(2000);
    for (int i = 0; i < 2000; ++i) {
        sleepers.push_back(spawn("sleeper", [due = TimePoint(Milliseconds(2 + (random() % 500)))]() -> Async<> {
            co_await sleepUntil(due);
            EXPECT_EQ(now(), due);
        }));
    }
    simulation.advance(1ms);
    for (int i = 0; i < 1000; ++i)
        sleepers[random() % sleepers.size()].cancel();
    simulation.finish();
}

} // namespace
} // namespace watchpost::test
