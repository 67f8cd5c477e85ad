// Replies that go on for as long as the client listens: the public events, and the state that a window follows.
#include "camera/api/call.h"
#include "camera/model/event_json.h"
#include "core/channel.h"
#include "core/sleep.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

/// What one client has yet to be sent. If the client falls too far behind, its stream ends, so it never misses a line
/// unawares.
class LineQueue : public QObject {
public:
    void add(const QByteArray& line) {
        if (!lines_.trySend(line))
            lines_.close();
    }

    /// Sends lines until it is cancelled or the queue overflows. Calls `beat` in each period that has no line.
    Async<> serve(const Call& call, Duration period, std::function<void()> beat) {
        co_await taskGroup("stream", [&](TaskGroup& group) -> Async<> {
            const Task<> beats = group.spawn("signs of life", keepBeating(period, beat));
            while (const auto line = co_await lines_.receive())
                co_await call.send(*line);
            beats.cancel({Cause::Failure, "a client that fell behind"});
        });
    }

private:
    Async<> keepBeating(Duration period, std::function<void()> beat) const {
        while (true) {
            co_await sleep(period, "the next sign of life");
            if (lines_.size() == 0)
                beat();
        }
    }

    Channel<QByteArray> lines_{"a line to send", 4096};
};

class ServerSentEvents final : public LineQueue, private ScopedObserver {
public:
    explicit ServerSentEvents(const EventBus& events) {
        connect(&events, &EventBus::publish, this, [this](const Event& event) { write(toJson(event)); });
    }

private:
    void cancellationEnded(const Cancellation& request) override { write(toJson(request)); }
    void diagnosed(const Diagnosis& diagnosis) override { write(toJson(diagnosis)); }
    void write(const QJsonObject& event) {
        if (!event.isEmpty())
            add("data: " + wire::toText(event) + "\n\n");
    }
};

Async<> serveEvents(Call& call) {
    ServerSentEvents events(call.station.events);
    call.exchange.beginReply({.type = "text/event-stream"});
    if (call.exchange.headOnly)
        co_return;
    co_await events.serve(call, 15s, [&] { events.add(":\n\n"); });
}

QJsonValue stateOf(const Call& call) {
    wire::StationState state{now(), wallTimeNow(), call.station.status()};
    for (QString* message :
         {&state.status.configMistake, &state.status.saveProblem, &state.status.modelProblem, &state.status.apiProblem})
        *message = call.withoutPaths(*message);
    for (const auto& camera : call.station.cameras())
        state.cameras.push_back({camera->settings().id(),
                                 {camera->status(StreamKind::Watched), camera->status(StreamKind::Main)},
                                 {camera->staleAfter(StreamKind::Watched), camera->staleAfter(StreamKind::Main)},
                                 camera->activity(),
                                 camera->motionBoxes(),
                                 camera->objects()});
    return call.encoder().of(state);
}

template <class... Types>
void forwardEvents(const EventBus& events, LineQueue& lines, const std::tuple<Types...>& /*types*/) {
    events.on<Types...>(&lines, [&lines]<class Type>(const Type& event) {
        QJsonObject line{{"event", eventName(event)}};
        if constexpr (Record<Type>)
            line["fields"] = wire::encode(event);
        lines.add(wire::toText(line) + '\n');
    });
}

void forwardMotion(const EventBus& events, LineQueue& lines) {
    events.on<event::ActivityBegan, event::ActivityEnded>(&lines, [&lines](const auto& activity) {
        const wire::MotionChange change{activity.camera, now() - activity.to.value_or(activity.from)};
        if (activity.source == Activity::Source::Motion)
            lines.add(wire::toText(QJsonObject{{"event", eventName(activity)}, {"fields", wire::encode(change)}}) +
                      '\n');
    });
}

Async<> serveState(Call& call) {
    LineQueue lines;
    const auto add = [&](const QJsonObject& line) { lines.add(wire::toText(line) + '\n'); };
    const auto addSettings = [&] {
        add({{"settings", wire::encode(call.sharedSettings())}, {"state", stateOf(call)}});
    };
    QObject::connect(&call.station, &Station::settingsChanged, &lines, addSettings);
    QObject::connect(&call.station, &Station::logged, &lines,
                     [&](const LogEntry& entry) { add({{"logged", call.encoder().of(entry)}}); });
    forwardEvents(call.station.events, lines, wire::WindowEvents());
    forwardMotion(call.station.events, lines);
    call.exchange.beginReply({.type = "application/x-ndjson"});
    addSettings();
    co_await lines.serve(call, 250ms, [&] { add({{"state", stateOf(call)}}); });
}

} // namespace

std::vector<ApiRoute> streamRoutes() {
    return {{.path = "/api/v1/events",
             .handle = serveEvents,
             .summary = "The events of --events, as server-sent events.",
             .replyType = "text/event-stream",
             .deadline = std::nullopt},
            {.path = "/api/v1/state",
             .handle = serveState,
             .summary = "What a window follows: a line of JSON for each change, and the state four times a second.",
             .replyType = "application/x-ndjson",
             .deadline = std::nullopt}};
}

} // namespace watchpost
