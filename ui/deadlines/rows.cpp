#include "ui/deadlines/rows.h"

#include <algorithm>

namespace watchpost {
namespace {

/// A slow camera's deadline is twice its usual wait, so half must still count as calm.
constexpr double worryingShare = 0.6;

bool inView(const Span& span, TimePoint time) {
    return span.start <= time && span.end.value_or(time) >= time - RowChoice::past;
}

bool worrying(const Span& span, TimePoint time) {
    if (span.cut && span.cut->at <= time)
        return span.cut->settled.value_or(time) > time - RowChoice::past;
    const TimePoint until = std::min(span.end.value_or(time), time);
    return span.deadline && until > time - 4s && until - span.start > (*span.deadline - span.start) * worryingShare;
}

/// Appends a row for each path among the children of these spans, each followed by its own.
void appendInside(std::vector<Row>& rows, std::size_t parentRow, const RowChoice& choice) {
    const Lane& lane = *rows[parentRow].lane;
    std::vector<Row> children;
    for (const auto& [id, span] : lane.spans) {
        if (span.depth != rows[parentRow].depth + 1 || !span.path.startsWith(rows[parentRow].path + '\n') ||
            !inView(span, choice.time))
            continue;
        auto row = std::ranges::find(children, span.path, &Row::path);
        if (row == children.end())
            row = children.insert(row, {&lane, span.path, span.name, span.depth});
        row->spans.emplace_back(id, &span);
    }
    // Deadlines as in their table and the rest as they began, so that rows keep their places as spans come and go.
    std::ranges::sort(children, {}, [](const Row& row) {
        const auto [id, span] = row.spans.front();
        return std::pair(!span->limit, span->limit ? static_cast<std::uint64_t>(*span->limit) : id);
    });

    for (Row& child : children) {
        const Span& newest = *child.spans.back().second;
        const bool idleTask = newest.isTask && !newest.cut && !newest.shielded;
        rows.push_back(std::move(child));
        const std::size_t index = rows.size() - 1;
        appendInside(rows, index, choice);
        if (idleTask && rows[index].rowsBelow == 0 && !choice.everyTask)
            rows.pop_back();
    }
    rows[parentRow].rowsBelow = static_cast<int>(rows.size() - 1 - parentRow);
}

} // namespace

std::vector<Row> rowsOf(const Lanes& lanes, const RowChoice& choice) {
    std::vector<Row> workers;
    for (const auto& [key, lane] : lanes) {
        Row row{.lane = &lane,
                .name = lane.camera.isEmpty() ? lane.name : lane.camera,
                .trouble = choice.lostCameras.contains(lane.camera)};
        bool running = false;
        for (const auto& [id, span] : lane.spans) {
            if (!inView(span, choice.time))
                continue;
            // Clients of the API come and go.
            const bool routine = lane.kind == WorkerKind::Api && span.cut && span.cut->outcome != Outcome::TimedOut;
            row.trouble |= !routine && worrying(span, choice.time);
            if (span.depth == 0) {
                row.spans.emplace_back(id, &span);
                running |= span.runsAt(choice.time);
            }
        }
        const bool alwaysShown = !lane.camera.isEmpty() || lane.kind == WorkerKind::Uplink ||
                                 lane.kind == WorkerKind::Alert || lane.kind == WorkerKind::Scene ||
                                 lane.kind == WorkerKind::Api || lane.kind == WorkerKind::Remote;
        if (row.trouble || (running && (alwaysShown || choice.everyTask)))
            workers.push_back(std::move(row));
    }
    std::ranges::sort(workers, {}, [](const Row& row) {
        return std::tuple(row.lane->kind != WorkerKind::Scene, !row.trouble, row.lane->order);
    });

    std::vector<Row> rows;
    for (Row& worker : workers) {
        const auto chosen = choice.unfolded.find(worker.lane->key);
        const bool usually = worker.trouble || choice.everyTask || worker.lane->kind == WorkerKind::Scene;
        worker.unfolded = chosen != choice.unfolded.end() ? chosen->second : usually;
        rows.push_back(std::move(worker));
        if (rows.back().unfolded)
            appendInside(rows, rows.size() - 1, choice);
    }
    return rows;
}

std::optional<TimePoint> outerDeadline(const Lane& lane, const Span& span) {
    std::optional<TimePoint> earliest;
    for (const Span* inner = &span; !inner->shielded && lane.spans.contains(inner->parent);) {
        inner = &lane.spans.at(inner->parent);
        if (inner->deadline && *inner->deadline < earliest.value_or(TimePoint::max()))
            earliest = inner->deadline;
    }
    return earliest;
}

} // namespace watchpost
