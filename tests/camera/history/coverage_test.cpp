// How the ledger's rows add up to spans.
#include "camera/base/fault.h"
#include "camera/base/typed_time.h"
#include "camera/contract/health.h"
#include "camera/model/coverage.h"
#include "tests/support/time_zone.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>

#include <QJsonDocument>
#include <random>

namespace watchpost::test {
namespace {

CoverageSpan watching(WallTime from, WallTime to) { return {from, to, Coverage::Idle, OutageKind::None, true}; }
CoverageSpan stalled(WallTime from, WallTime to) {
    return {from, to, Coverage::Lost, OutageKind::Stall, true, "no video"};
}
CoverageSpan footage(WallTime from, WallTime to) { return {from, to, Coverage::Recorded}; }

QString outline(const CoverageSpans& spans) {
    QStringList parts;
    for (const CoverageSpan& span : spans)
        parts << QString("%1 %2").arg(nameOf(span.state)).arg(span.to / 1000);
    return parts.join(", ");
}

TEST(RemovedCamera, MissesNothingWhileTheStationIsOffAfterwards) {
    const CoverageSpans runs{{.from = 0, .to = 100'000, .trouble = OutageKind::Shutdown},
                             {.from = 200'000, .to = 300'000, .trouble = OutageKind::Shutdown}};
    const auto missedWhenLastSeenAt = [&](WallTime end) {
        const LedgerRows rows{.runs = runs, .states = {{0, end, Coverage::Idle}}};
        return std::ranges::count(conditionsOf(rows, 0, 400'000, 400'000), true, &CoverageSpan::missed);
    };
    EXPECT_EQ(missedWhenLastSeenAt(50'000), 0);
    EXPECT_EQ(missedWhenLastSeenAt(100'000), 1) << "it was still there when the first run ended";
}

TEST(CoverageOf, AnyRowsGiveSpansThatTouchAndFillTheRange) {
    std::mt19937 random(13);
    const auto scatter = [&](std::initializer_list<Coverage> states) {
        CoverageSpans spans;
        for (WallTime time = 0; time < 100'000; time += static_cast<WallTime>(random() % 20'000))
            spans.push_back({time, time + static_cast<WallTime>(random() % 15'000),
                             std::data(states)[random() % states.size()], OutageKind::Other, random() % 2 == 0, "why"});
        return spans;
    };
    for (int round = 0; round < 300; ++round) {
        const LedgerRows rows{scatter({Coverage::Off}), scatter({Coverage::Idle, Coverage::Lost, Coverage::Fault}),
                              scatter({Coverage::Deleted}), scatter({Coverage::Recorded})};
        WallTime reached = static_cast<WallTime>(random() % 50'000);
        const WallTime to = reached + 1 + static_cast<WallTime>(random() % 90'000);
        for (const CoverageSpan& span : coverageOf(rows, reached, to, 110'000)) {
            ASSERT_EQ(span.from, std::exchange(reached, span.to)) << round;
            ASSERT_LT(span.from, span.to) << round;
            ASSERT_TRUE(span.state < Coverage::Lost || !span.reason.isEmpty()) << round;
            const bool inAFile = std::ranges::any_of(rows.recorded, [&](const CoverageSpan& clip) {
                return clip.from < span.to && span.from < clip.to && clip.length() > 0;
            });
            ASSERT_TRUE(span.state == Coverage::Recorded || !inAFile) << round;
        }
        ASSERT_EQ(reached, to) << round;
    }
}

TEST(CoverageOf, AStallThatLostNothingIsRecorded) {
    const LedgerRows rows{.runs = {{0, 60'000}},
                          .states = {watching(0, 20'000), stalled(20'000, 24'000), watching(24'000, 60'000)},
                          .recorded = {footage(0, 60'000)}};
    EXPECT_EQ(outline(coverageOf(rows, 0, 60'000, 60'000)), "recorded 60");
    EXPECT_EQ(outline(conditionsOf(rows, 0, 60'000, 60'000)), "idle 20, lost 24, idle 60");
}

TEST(CoverageOf, TheTimeAfterAKillSaysSo) {
    const LedgerRows rows{.runs = {{0, 20'000, Coverage::Off, OutageKind::UncleanStop}, {50'000, 60'000}},
                          .states = {watching(0, 20'000), watching(50'000, 60'000)},
                          .recorded = {footage(0, 19'000), footage(50'000, 60'000)}};
    const CoverageSpans spans = coverageOf(rows, 0, 60'000, 60'000);
    EXPECT_EQ(outline(spans), "recorded 19, not_running 50, recorded 60");
    EXPECT_CONTAINS(spans.at(1).reason, "a kill");
    EXPECT_TRUE(spans.at(1).missed);
}

TEST(CoverageOf, AGapThatNothingExplainsIsOurFault) {
    const LedgerRows rows{.runs = {{0, 60'000}},
                          .states = {watching(0, 60'000)},
                          .recorded = {footage(0, 20'000), footage(30'000, 60'000)}};
    EXPECT_EQ(outline(coverageOf(rows, 0, 60'000, 60'000)), "recorded 20, fault 30, recorded 60");
}

TEST(CoverageOf, BlindnessTakesThePlaceOfIdleAndMarksFootage) {
    using Kind = Finding::Kind;
    const LedgerRows rows{.runs = {{0, 60'000}},
                          .states = {watching(0, 60'000)},
                          .recorded = {footage(0, 20'000)},
                          .findings = {{Kind::Judged, {0, 60'000}}, {Kind::Blind, {10'000, 40'000}, "covered"}}};
    const CoverageSpans spans = coverageOf(rows, 0, 60'000, 60'000);
    EXPECT_EQ(outline(spans), "recorded 10, recorded 20, blind 40, idle 60");
    const QJsonDocument lines = QJsonDocument::fromJson('[' + CoverageLines("a\"b").of(spans, ',').chopped(1) + ']');
    EXPECT_EQ(lines[1]["camera"], "a\"b");
    EXPECT_EQ(lines[1]["blind"], true);
    EXPECT_EQ(lines[2]["reason"], "covered");
}

TEST(CoverageOf, WhatIsMissingWhileThisComputerStoodStillIsNotTheCamerasLoss) {
    const LedgerRows rows{.runs = {{0, 60'000}},
                          .states = {watching(0, 20'000), stalled(20'000, 30'000), watching(30'000, 60'000)},
                          .recorded = {footage(0, 22'000), footage(30'000, 60'000)},
                          .findings = {{Finding::Kind::StoodStill, {20'000, 30'000}}}};
    EXPECT_EQ(outline(coverageOf(rows, 0, 60'000, 60'000)), "recorded 22, fault 30, recorded 60");
}

TEST(OutageCauses, ReadAsPlainWords) {
    EXPECT_EQ((OutageCause{OutageKind::Stall, 14, 6000, 0}.sentence()),
              "14 stalls, the longest for 6.0 s, nothing lost");
    EXPECT_EQ((OutageCause{OutageKind::UncleanStop, 1, 300'000, 300'000}.sentence()),
              "1 crash or power cut, for 5 min, 5 min lost");
}

TEST(TypedTimes, AreLocalUnlessTheyHaveAnOffset) {
    const TimeZone berlin("CET-1CEST,M3.5.0,M10.5.0/3");
    EXPECT_EQ(isoTime(parseTime("2026-07-01T12:00")), "2026-07-01T10:00:00.000Z");
    EXPECT_EQ(isoTime(parseTime("2026-01-01 12:00:05")), "2026-01-01T11:00:05.000Z");
    EXPECT_EQ(isoTime(parseTime("2026-07-01")), "2026-06-30T22:00:00.000Z");
    EXPECT_EQ(isoTime(parseTime("2026-10-25T02:30:00+01:00")), "2026-10-25T01:30:00.000Z");
    for (const char* text : {"2026-10-25T02:30", "2026-03-29T02:30", "Tuesday", "2026-02-30"})
        EXPECT_THROW(static_cast<void>(parseTime(text)), Fault) << text;
}

} // namespace
} // namespace watchpost::test
