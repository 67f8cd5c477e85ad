// Made-up histories of one camera, second by second, through the policy and the ledger.
#include "camera/trigger/policy.h"
#include "tests/support/seeds.h"

namespace watchpost::test {
namespace {

constexpr int historySeconds = 70;
/// The last seconds are calm, so that all is decided by the end.
constexpr int eventfulSeconds = 40;
constexpr int preRollSeconds = 2;
constexpr int postRollSeconds = 2;

Interval secondOf(int second) { return {TimePoint(1h + second * 1s), TimePoint(1h + (second + 1) * 1s)}; }
WallTime wallOf(TimePoint time) { return toMilliseconds(time.time_since_epoch()); }

struct Second {
    bool moves = false;
    std::optional<int> arrivesAt; ///< Empty if the camera never sent it, as the next is if nobody judged it.
    std::optional<int> judgedAt;
    bool diskFails = false;
    bool inFile = false;
};

using Seconds = std::vector<Second>;

Seconds makeUpSeconds(Dice& dice) {
    Seconds seconds(historySeconds);
    for (int at = 0; at < historySeconds; ++at)
        seconds[at] = {.arrivesAt = at, .judgedAt = at};
    for (long long fault = dice.between(1, 8); fault > 0; --fault) {
        const int from = static_cast<int>(dice.between(1, eventfulSeconds - 10));
        const int to = from + static_cast<int>(dice.between(1, 10));
        const long long kind = dice.between(0, 6);
        for (int at = from; at < to; ++at) {
            Second& second = seconds[at];
            second.moves |= kind <= 1;
            second.diskFails |= kind == 2;
            if (kind == 3)
                second.arrivesAt.reset();
            else if (kind == 4 && second.arrivesAt) // A stall, and then its backlog.
                second.arrivesAt = std::max(*second.arrivesAt, to);
            else if (kind == 5) // The decoder skips it.
                second.judgedAt.reset();
            else if (kind == 6 && second.judgedAt) // The decoder gets no time.
                second.judgedAt = std::max(*second.judgedAt, to);
        }
    }
    // Video arrives in order, and is judged in order.
    for (int arrived = 0, judged = 0; Second & second : seconds) {
        if (second.arrivesAt)
            second.arrivesAt = arrived = std::max(arrived, *second.arrivesAt);
        if (second.arrivesAt && second.judgedAt)
            second.judgedAt = judged = std::max({judged, arrived, *second.judgedAt});
        else
            second.judgedAt.reset();
    }
    return seconds;
}

Evidence evidenceAt(const Seconds& seconds, int time) {
    Evidence evidence;
    for (int at = 0; at <= time; ++at) {
        if (seconds[at].arrivesAt == time)
            evidence.watched.add(secondOf(at));
        if (seconds[at].judgedAt == time)
            evidence.judged.add(secondOf(at));
        if (seconds[at].judgedAt == time && seconds[at].moves)
            evidence.triggers.push_back({Trigger::Source::Motion, secondOf(at)});
    }
    return evidence;
}

/// A recorder that holds only what the plan tells it to, so that a late decision loses footage.
LedgerRows playSeconds(Seconds& seconds) {
    const RecordingPolicy::Rules rules{Recording::Motion, postRollSeconds * 1s};
    const TimeRange whole{wallOf(secondOf(0).from), wallOf(secondOf(historySeconds).from)};
    LedgerRows rows{.runs = {{whole.from, whole.to}}, .states = {{whole.from, whole.to, Coverage::Idle, {}, true}}};
    RecordingPolicy policy;
    static_cast<void>(policy.decide(rules, {}, secondOf(0).from));
    std::deque<int> held;
    for (int time = 0; time < historySeconds; ++time) {
        const RecordingPolicy::Decision decision = policy.decide(rules, evidenceAt(seconds, time), secondOf(time).to);
        for (const Finding& finding : decision.findings)
            rows.findings.push_back({finding.kind, {wallOf(finding.during.from), wallOf(finding.during.to)}});
        for (int at = 0; at <= time; ++at) {
            if (seconds[at].arrivesAt == time)
                held.push_back(at);
        }
        for (; !held.empty() && secondOf(held.front()).to <= decision.plan.until; held.pop_front())
            seconds[held.front()].inFile = !seconds[held.front()].diskFails;
        while (!held.empty() && secondOf(held.front()).to + preRollSeconds * 1s <= decision.plan.decidedTo)
            held.pop_front();
    }
    for (int at = 0; at < historySeconds; ++at) {
        if (seconds[at].inFile)
            rows.recorded.push_back({wallOf(secondOf(at).from), wallOf(secondOf(at).to), Coverage::Recorded});
    }
    return rows;
}

class PolicyHistories : public TenThousandSeeds {};

TEST_P(PolicyHistories, RecordAllThatMovedOrWasNotJudgedAndCallEachSecondWhatItWas) {
    forEachSeed([](int seed) {
        Dice dice(seed);
        Seconds seconds = makeUpSeconds(dice);
        const LedgerRows rows = playSeconds(seconds);
        const CoverageSpans spans = coverageOf(rows, rows.runs[0].from, rows.runs[0].to, rows.runs[0].to);
        for (int at = 0; at < historySeconds; ++at) {
            const Second& second = seconds[at];
            const bool wanted = second.arrivesAt && (second.moves || !second.judgedAt);
            const bool judgedLate = second.judgedAt > second.arrivesAt.value_or(0) + 2;
            const Coverage said =
                std::ranges::upper_bound(spans, wallOf(secondOf(at).from) + 500, {}, &CoverageSpan::to)->state;
            ASSERT_TRUE(!wanted || second.inFile || second.diskFails) << "second " << at << " was not recorded";
            ASSERT_EQ(said == Coverage::Recorded, second.inFile) << at;
            ASSERT_EQ(said == Coverage::Lost, !second.arrivesAt) << at;
            if (!second.inFile && second.arrivesAt && !judgedLate)
                ASSERT_EQ(said, wanted ? Coverage::Fault : Coverage::Idle) << at;
        }
        ASSERT_FALSE(seconds.back().inFile) << "a calm camera must stop recording";
    });
}

INSTANTIATE_TEST_SUITE_P(Seeded, PolicyHistories, TenThousandSeeds::shares());

class Policy : public testing::Test {
protected:
    /// A second that arrives, and is judged.
    RecordingPlan pass(std::optional<Trigger::Source> source = {}, std::optional<TimePoint> awaitedLabel = {}) {
        Evidence evidence{.watched = {secondOf(time)}, .judged = {secondOf(time)}};
        if (source)
            evidence.triggers.push_back({*source, secondOf(time)});
        return policy.decide(rules, evidence, secondOf(time++).to, awaitedLabel).plan;
    }

    RecordingPolicy policy;
    RecordingPolicy::Rules rules{Recording::Motion, 5s};
    int time = 0;
};

TEST_F(Policy, ACameraThatHasSeenNoMotionWantsNoPacketEvenJustAfterBoot) {
    rules.postRoll = 10min;
    EXPECT_LT(policy.decide(rules, {}, TimePoint(2s)).plan.until, TimePoint());
}

TEST_F(Policy, MotionCountsForACameraThatKeepsObjectsOnlyOnceItHasALabel) {
    rules.mode = Recording::Objects;
    pass();
    const RecordingPlan waiting = pass(Trigger::Source::Motion, secondOf(1).from);
    EXPECT_EQ(waiting.until, TimePoint::min());
    EXPECT_EQ(waiting.decidedTo, secondOf(1).from);
    EXPECT_EQ(pass(Trigger::Source::Object).until, secondOf(2).to + 5s);
    EXPECT_EQ(pass(Trigger::Source::Steering).until, secondOf(3).to + 5s);
}

TEST_F(Policy, TheEndOfASchedulesTimeEndsTheClip) {
    pass(Trigger::Source::Motion);
    rules.mode = Recording::Off;
    EXPECT_EQ(pass(Trigger::Source::Motion).until, secondOf(1).to);
    EXPECT_EQ(pass(Trigger::Source::Motion).until, secondOf(1).to);
}

TEST_F(Policy, AMainStreamIsRecordedWhileItsSubStreamIsGoneButNotForBeginningFirst) {
    rules.hasSubStream = true;
    const auto onlyMain = [this] {
        return policy.decide(rules, {.main = {secondOf(time)}}, secondOf(time + 1).from).plan;
    };
    for (; time < 2; ++time)
        onlyMain();
    while (time < 10)
        ASSERT_EQ(pass().until, TimePoint::min());
    for (; time < 20; ++time)
        onlyMain();
    EXPECT_GT(onlyMain().until, secondOf(time).to);
}

} // namespace
} // namespace watchpost::test
