#include "camera/model/coverage.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>
#include <array>
#include <map>

namespace watchpost {
namespace {

/// Two clips in a row are dated apart by up to this much.
constexpr qint64 seam = 500;
/// The last frames before a loss or a stop, and the first after a loss, may be neither judged nor recorded.
constexpr qint64 edgeOfLoss = 900;

using Kind = Finding::Kind;
using TimeRanges = RangeSet<TimeRange>;

TimeRanges rangesOf(const LedgerRows& rows, Kind kind) {
    TimeRanges ranges;
    for (const StoredFinding& finding : rows.findings) {
        if (finding.kind == kind)
            ranges.add(finding.during);
    }
    return ranges;
}

CoverageSpans spansOf(const TimeRanges& ranges, CoverageSpan like) {
    CoverageSpans spans;
    for (const TimeRange& range : ranges) {
        like.from = range.from;
        like.to = range.to;
        spans.push_back(like);
    }
    return spans;
}

void appendPart(CoverageSpans& spans, const CoverageSpan& span, WallTime from, WallTime to) {
    if (from >= to)
        return;
    CoverageSpan& part = spans.emplace_back(span);
    part.from = from;
    part.to = to;
}

/// `bottom` fills a range, and so does the result. Where two spans of `top` overlap, the earlier span counts.
CoverageSpans layOver(const CoverageSpans& top, CoverageSpans bottom) {
    if (top.empty() || bottom.empty())
        return bottom;
    CoverageSpans spans;
    spans.reserve((2 * top.size()) + bottom.size());
    WallTime reached = bottom.front().from;
    auto below = bottom.begin();
    const auto showBottomUntil = [&](WallTime time) {
        for (; below != bottom.end() && reached < time; ++below) {
            appendPart(spans, *below, reached, std::min(below->to, time));
            reached = std::max(reached, std::min(below->to, time));
            if (below->to > time)
                break;
        }
    };
    for (const CoverageSpan& span : top) {
        const WallTime end = std::min(span.to, bottom.back().to);
        showBottomUntil(span.from);
        appendPart(spans, span, reached, end);
        reached = std::max(reached, end);
    }
    showBottomUntil(bottom.back().to);
    return spans;
}

QString reasonAfter(OutageKind ending) {
    switch (ending) {
    case OutageKind::Shutdown:
        return "Watchpost was shut down";
    case OutageKind::UncleanStop:
        return "Watchpost stopped without shutting down: a crash, a kill or a power cut";
    case OutageKind::Sleep:
        return "the computer was asleep, or its clock was set ahead";
    default:
        return "the ledger has no record of Watchpost running at this time";
    }
}

CoverageSpans stationHistory(const CoverageSpans& runs, WallTime from, WallTime to, WallTime present) {
    CoverageSpans spans;
    WallTime reached = from;
    OutageKind ending = OutageKind::None;
    const auto addUntil = [&](WallTime time, const CoverageSpan& span) {
        appendPart(spans, span, reached, std::min(time, to));
        reached = std::max(reached, std::min(time, to));
    };
    const auto absence = [&] {
        return CoverageSpan{.state = Coverage::NotRunning, .trouble = ending, .reason = reasonAfter(ending)};
    };
    for (const CoverageSpan& run : runs) {
        addUntil(run.from, absence());
        addUntil(run.to, {.state = Coverage::Off});
        ending = run.trouble;
    }
    addUntil(present, absence());
    addUntil(to, {.state = Coverage::NotRunning, .reason = "this time has not come yet"});
    return spans;
}

/// Returns the end of the last run before `time` that was long enough to note a state for each of its cameras.
WallTime endOfLastFullRun(const CoverageSpans& runs, WallTime time) {
    constexpr qint64 longEnough = 10'000;
    const auto later = std::ranges::upper_bound(runs, time, {}, &CoverageSpan::from);
    const auto run = std::find_if(std::make_reverse_iterator(later), runs.rend(),
                                  [](const CoverageSpan& one) { return one.length() >= longEnough; });
    return run != runs.rend() ? std::min(run->to, time) : 0;
}

/// An absence of the station costs footage only for a camera that was recording when the absence began, and so not for
/// a camera that had been removed by then.
void markAbsences(CoverageSpans& spans, const LedgerRows& rows) {
    constexpr qint64 betweenSaves = 5000;
    for (CoverageSpan& span : spans) {
        if (span.state != Coverage::NotRunning || span.trouble < OutageKind::Shutdown)
            continue;
        const auto next = std::ranges::lower_bound(rows.states, span.from, {}, &CoverageSpan::from);
        const CoverageSpan* last = next != rows.states.begin() ? &*std::prev(next) : nullptr;
        span.missed = last && (last->missed || last->state == Coverage::Idle) &&
                      last->to + betweenSaves >= endOfLastFullRun(rows.runs, span.from);
    }
}

/// One outage may change its reason as it goes on. It counts as the kind that took most of its time.
void nameOutages(CoverageSpans& spans) {
    const auto isLost = [](const CoverageSpan& span) { return span.state == Coverage::Lost; };
    for (auto first = spans.begin(); (first = std::find_if(first, spans.end(), isLost)) != spans.end();) {
        const auto end = std::find_if_not(first, spans.end(), isLost);
        std::map<OutageKind, qint64> lengths;
        for (auto span = first; span != end; ++span)
            lengths[span->trouble] += span->length();
        const OutageKind longest =
            std::ranges::max_element(lengths, {}, [](const auto& one) { return one.second; })->first;
        for (; first != end; ++first)
            first->trouble = longest;
    }
}

/// A silence that was too short for any deadline is the camera's loss all the same.
CoverageSpans withSilences(const LedgerRows& rows, CoverageSpans conditions) {
    TimeRanges live;
    for (const CoverageSpan& span : conditions) {
        if (span.state == Coverage::Idle)
            live.add({span.from, span.to});
    }
    conditions = layOver(spansOf(rangesOf(rows, Kind::MainStreamSilent).within(live),
                                 {0, 0, Coverage::Lost, OutageKind::MainStream, true, "main stream: it sent no video"}),
                         std::move(conditions));
    return layOver(spansOf(rangesOf(rows, Kind::Silent).within(live),
                           {0, 0, Coverage::Lost, OutageKind::Stall, true, "the camera sent no video"}),
                   std::move(conditions));
}

/// Blindness takes the place of idle, and marks what is recorded.
CoverageSpans withBlindness(const CoverageSpans& blindness, CoverageSpans spans) {
    CoverageSpans marked;
    auto first = spans.begin();
    for (const CoverageSpan& blind : blindness) {
        first = std::find_if(first, spans.end(), [&](const CoverageSpan& span) { return span.to > blind.from; });
        for (auto span = first; span != spans.end() && span->from < blind.to; ++span) {
            CoverageSpan part = span->state == Coverage::Idle ? blind : *span;
            part.blind = span->state == Coverage::Recorded;
            if (span->state == Coverage::Idle || span->state == Coverage::Recorded)
                appendPart(marked, part, std::max(span->from, blind.from), std::min(span->to, blind.to));
        }
    }
    return layOver(marked, std::move(spans));
}

/// Where frames were left out, footage has fewer of them, and a hole is our fault and not the camera's.
CoverageSpans withMaskingBehind(const TimeRanges& behind, CoverageSpans spans) {
    CoverageSpans marked;
    for (const CoverageSpan& span : behind.empty() ? CoverageSpans() : spans) {
        CoverageSpan part = span;
        if (span.state == Coverage::Recorded)
            part.reason = "it has fewer frames, since this computer could not put the privacy mask on all";
        else if (span.trouble == OutageKind::Stall || span.trouble == OutageKind::MainStream ||
                 span.trouble == OutageKind::Unexplained)
            part = {0,
                    0,
                    Coverage::Fault,
                    OutageKind::Computer,
                    true,
                    "this computer could not put the privacy mask on the video in time"};
        else
            continue;
        for (const TimeRange& range : TimeRanges{{span.from, span.to}}.within(behind))
            appendPart(marked, part, range.from, range.to);
    }
    return marked.empty() ? spans : layOver(marked, std::move(spans));
}

bool hasFootage(const CoverageSpan* span) {
    return span && (span->state == Coverage::Recorded || span->state == Coverage::Deleted);
}

bool hasEvidence(const CoverageSpan* span) {
    return hasFootage(span) || (span && span->state == Coverage::Idle && !span->missed);
}

/// Explains a span in which the camera was live, and which no file holds.
CoverageSpan explainIdle(const CoverageSpan& span, const CoverageSpan* before, const CoverageSpan* after) {
    if (span.length() <= seam && hasFootage(before) && hasFootage(after))
        return *before;
    if (!span.missed)
        return span;
    for (const CoverageSpan* neighbour : {after, before}) {
        if (neighbour && neighbour->isOutage() && neighbour->missed &&
            span.length() <= (neighbour->state == Coverage::Lost ? edgeOfLoss : coverageMargin))
            return *neighbour;
    }
    const bool precedesStop = after && after->state == Coverage::Off && span.length() <= coverageMargin;
    if (precedesStop && span.length() <= edgeOfLoss)
        return *after;
    if (span.length() <= seam && (hasEvidence(before) || hasEvidence(after)))
        return hasEvidence(before) ? *before : *after;
    if (before && before->state == Coverage::Off && hasFootage(after) && span.length() <= coverageMargin)
        return {.state = Coverage::NotRunning,
                .trouble = OutageKind::Starting,
                .missed = true,
                .reason = "recording had just been switched on, and waited for the camera's next keyframe"};
    return {.state = Coverage::Fault,
            .trouble = OutageKind::Unexplained,
            .missed = true,
            .reason = precedesStop ? "recording was switched off before these seconds had been judged"
                                   : "the camera was live, but nothing of it reached a file"};
}

QByteArray quotedForJson(const QString& text) {
    return QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

bool sameStory(const CoverageSpan& a, const CoverageSpan& b) {
    return a.state == b.state && a.missed == b.missed && a.reason == b.reason && a.blind == b.blind &&
           a.where == b.where && (a.state == Coverage::Idle || a.logEntry == b.logEntry);
}

/// The spans are joined in place, since a month of one camera may be a hundred thousand spans.
void joinAlike(CoverageSpans& spans, WallTime from, WallTime to) {
    std::size_t kept = 0;
    for (CoverageSpan& span : spans) {
        span.from = std::max(span.from, from);
        span.to = std::min(span.to, to);
        if (span.from >= span.to)
            continue;
        if (kept > 0 && sameStory(spans[kept - 1], span))
            spans[kept - 1].to = span.to;
        else if (&spans[kept++] != &span)
            spans[kept - 1] = std::move(span);
    }
    spans.resize(kept);
}

} // namespace

CoverageSpans conditionsOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present) {
    CoverageSpans spans = layOver(rows.states, stationHistory(rows.runs, from, to, present));
    markAbsences(spans, rows);
    spans = withSilences(rows, std::move(spans));
    nameOutages(spans);
    return layOver(
        spansOf(rangesOf(rows, Kind::StoodStill), {0, 0, Coverage::Fault, OutageKind::Computer, true,
                                                   "this computer stood still, or did not let Watchpost run"}),
        std::move(spans));
}

CoverageSpans blindnessOf(const LedgerRows& rows) {
    CoverageSpans spans;
    for (const StoredFinding& finding : rows.findings) {
        const bool isTrouble = finding.kind == Kind::Blind;
        if (isTrouble || finding.kind == Kind::Dark)
            spans.push_back({finding.during.from, finding.during.to, Coverage::Blind,
                             isTrouble ? OutageKind::Blind : OutageKind::None, isTrouble, finding.reason});
    }
    return spans;
}

CoverageSpans coverageOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present) {
    CoverageSpans conditions = conditionsOf(rows, from - coverageMargin, to + coverageMargin, present);
    joinAlike(conditions, from - coverageMargin, to + coverageMargin);
    const TimeRanges still = rangesOf(rows, Kind::Judged).without(rangesOf(rows, Kind::Triggered));
    CoverageSpans spans = layOver(spansOf(still, {.state = Coverage::Idle}), std::move(conditions));
    spans = layOver(rows.recorded, layOver(rows.offSite, layOver(rows.deleted, std::move(spans))));
    for (std::size_t i = 0; i < spans.size(); ++i) {
        CoverageSpan& span = spans[i];
        if (span.state != Coverage::Idle || (!span.missed && span.length() > seam))
            continue;
        CoverageSpan explained =
            explainIdle(span, i > 0 ? &spans[i - 1] : nullptr, i + 1 < spans.size() ? &spans[i + 1] : nullptr);
        explained.from = span.from;
        explained.to = span.to;
        span = std::move(explained);
    }
    spans = withMaskingBehind(rangesOf(rows, Kind::MaskingBehind), std::move(spans));
    spans = withBlindness(blindnessOf(rows), std::move(spans));
    joinAlike(spans, from, to);
    return spans;
}

const char* nameOf(Coverage state) {
    constexpr std::array<const char*, coverageStates> names{"recorded", "idle",        "off",     "lost",
                                                            "fault",    "not_running", "deleted", "blind"};
    return names.at(static_cast<std::size_t>(state));
}

QString whyNoFootage(const CoverageSpan& span) {
    switch (span.state) {
    case Coverage::Recorded:
        return "the footage is still on its way to the disk";
    case Coverage::Idle:
        return "the camera was watched, and there was nothing to record";
    case Coverage::Off:
        return "the camera was paused, or not set to record";
    case Coverage::Lost:
        return "the camera was lost: " + span.reason;
    case Coverage::Blind:
        return "the camera could not see: " + span.reason;
    default:
        return span.reason;
    }
}

CoverageLines::CoverageLines(const QString& camera) : quotedCamera_(quotedForJson(camera)) {}

QByteArray CoverageLines::of(const CoverageSpans& spans, char separator) const {
    QByteArray text;
    for (const CoverageSpan& span : spans) {
        text.append(span.blind ? R"({"blind":true,"camera":)" : R"({"camera":)").append(quotedCamera_);
        text.append(R"(,"from":")").append(isoTime(span.from).toLatin1()).append('"');
        if (span.state >= Coverage::Lost || (span.state == Coverage::Recorded && !span.reason.isEmpty()))
            text.append(R"(,"reason":)").append(quotedForJson(span.reason));
        text.append(R"(,"state":")").append(nameOf(span.state));
        text.append(R"(","to":")").append(isoTime(span.to).toLatin1()).append('"');
        if (!span.where.isEmpty())
            text.append(R"(,"where":)").append(quotedForJson(span.where));
        text.append('}').append(separator);
    }
    return text;
}

} // namespace watchpost
