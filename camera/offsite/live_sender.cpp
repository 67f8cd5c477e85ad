#include "camera/offsite/live_sender.h"

#include "camera/net/http.h"
#include "camera/offsite/remote_folder.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {

namespace {

/// Older parts are left to the whole clip.
constexpr Duration longestQueued = 1min;
constexpr qint64 mostQueuedBytes = 64'000'000;
constexpr std::size_t mostUnindexed = 10'000;
constexpr qint64 leastNewMs = 30;
constexpr Duration pauseAfterRefusal = 500ms;
/// After a fallback, a better quality is tried once `shortestFallback` has passed if the link looks fast, and otherwise
/// after `longestFallback`.
constexpr Duration shortestFallback = 30s;
constexpr Duration longestFallback = 5min;

LivePart::Quality worseThan(LivePart::Quality quality) {
    return quality == LivePart::Quality::Main ? LivePart::Quality::Sub : LivePart::Quality::Picture;
}

} // namespace

LiveSender::Part LiveSender::Queue::next() const {
    Part newest;
    for (const Part& part : parts) {
        Quality usable = quality;
        while (!part->available.at(static_cast<std::size_t>(usable)))
            usable = worseThan(usable);
        const auto isWorthIt = [](const TimeRange& range) { return range.length() > leastNewMs; };
        if (part->quality == usable && (!newest || part->range.to >= newest->range.to) &&
            std::ranges::any_of(RangeSet<TimeRange>{part->range}.without(sent), isWorthIt))
            newest = part;
    }
    return newest;
}

LiveSender::LiveSender(Setup setup) : setup_(std::move(setup)) {
    for (Copy& part : setup_.unindexed) // The uplink may have a new server.
        part.state = Copy::State::Unchecked;
    setup_.events.on<event::LivePartReady>(this, std::bind_front(&LiveSender::take, this));
    // The mode is reported each second. A camera that records no more will never send a part in time.
    setup_.events.on<event::ModeReported>(this, [this](const auto&) {
        for (auto& [id, queue] : queues_) {
            if (!queue.lateness.isEmpty() && !isRecorded(queue))
                setLateness(queue, {});
        }
    });
}

bool LiveSender::isRecorded(const Queue& queue) const {
    const CameraSettings* camera = setup_.station.cameraWithId(queue.camera.id);
    return camera && !camera->paused && camera->record != Recording::Off;
}

void LiveSender::take(const event::LivePartReady& ready) {
    Queue& queue = queues_[ready.camera.id];
    queue.camera = ready.camera;
    if (now() > queue.fellBackAt + longestFallback)
        queue.quality = Quality::Main;
    if (!queue.sent.empty() && ready.part->range.to < queue.sent.back().to - toMilliseconds(2 * longestQueued))
        queue.sent = {}; // The clock has been set back.
    queue.sent.dropBefore(ready.part->range.from - toMilliseconds(2 * longestQueued));
    queue.parts.push_back(ready.part);
    qint64 bytes = 0;
    for (const Part& part : queue.parts)
        bytes += part->bytes;
    for (; queue.parts.size() > 1 && (bytes > mostQueuedBytes || queue.parts.front()->arrived < now() - longestQueued);
         queue.parts.pop_front())
        bytes -= queue.parts.front()->bytes;
    changed_.notifyAll();
}

Async<> LiveSender::run() {
    const auto endTrouble = qScopeGuard([this] {
        if (isLate_)
            setup_.events.publish(event::OffsiteOk{setup_.uplink.name});
    });
    co_await taskGroup("live", [this](TaskGroup& group) -> Async<> {
        group.spawn("index", keepIndexing());
        while (true) {
            for (auto& [id, queue] : queues_) {
                if (queue.sender.done() && queue.next())
                    queue.sender = group.spawn("event at \"" + queue.camera.name + '"', sendAll(queue));
            }
            co_await changed_.wait("an event");
        }
    });
}

Async<> LiveSender::sendAll(Queue& queue) {
    currentTask().setTag(queue.camera.name);
    while (const Part part = queue.next()) {
        // The pre-roll, and what an outage has left behind, are overdue from the start.
        const Budget& budget = setup_.budgets[Limit::Offsite];
        const TimePoint due = std::max(part->arrived + budget.limit(), now() + (budget.limit() * 3 / 5));
        QString failure;
        const Result<> sent = co_await attempt(
            [&]() -> Async<> { co_await timeout(budget.name(), due, sendNewest(queue, due, failure)); });
        if (sent.ok())
            continue;
        setLateness(queue, QString("the event at %1 has not left within %2: %3")
                               .arg(queue.camera.name, formatDuration(budget.limit()),
                                    failure.isEmpty() ? "the server is too slow even for pictures" : failure));
        std::erase_if(queue.parts, [](const Part& old) { return old->arrived < now() - longestQueued; });
    }
}

/// An attempt leaves a part of the time to a smaller quality.
Async<> LiveSender::sendNewest(Queue& queue, TimePoint due, QString& failure) {
    const Duration limit = setup_.budgets[Limit::Offsite].limit();
    while (const Part part = queue.next()) {
        const bool canFallBack = part->quality != Quality::Picture;
        const TimePoint attemptDue = canFallBack ? std::max(due - (limit * 3 / 10), now() + (limit / 4)) : due + 1ms;
        const Result<> sent =
            co_await attempt([&]() -> Async<> { co_await timeout("live attempt", attemptDue, send(queue, part)); });
        if (sent.ok())
            co_return;
        if (sent.errorAs<TimeoutError>() && canFallBack) {
            queue.quality = worseThan(part->quality);
            queue.fellBackAt = now();
            const bool hasSub = queue.quality == Quality::Sub && part->available.at(1);
            setLateness(queue, QString("the link is too slow for the video of %1, so it gets %2")
                                   .arg(queue.camera.name, hasSub ? "the sub-stream" : "a picture each second"));
            continue;
        }
        failure = explain(sent.error());
        if (const auto fault = sent.errorAs<Fault>(); fault && fault->step() == Fault::Step::Codec)
            std::erase(queue.parts, part);
        // A wrong login must not be tried many times a second.
        const auto refusal = sent.errorAs<Refusal>();
        co_await sleep(refusal && refusal->permanent ? limit : pauseAfterRefusal, "the next attempt");
    }
}

Async<> LiveSender::send(Queue& queue, Part part) {
    constexpr std::array extensions{"mp4", "sub.mp4", "jpg"};
    Copy copy{StoredFile::named({queue.camera.id}, FileKind::LivePart, part->range.from,
                                extensions.at(static_cast<std::size_t>(part->quality))),
              setup_.uplink.id(), setup_.folder, Copy::State::Checked};
    copy.file.end = part->range.to;
    // A thread that was abandoned may still be using the connection, so the connection is kept only after a success.
    const auto connection = queue.connection ? std::exchange(queue.connection, {}) : std::make_shared<HttpConnection>();
    const TimePoint start = now();
    ++*setup_.underWay;
    const auto leave = qScopeGuard([this] { --*setup_.underWay; });
    auto put = [uplink = setup_.uplink, connection, part, path = copy.remotePath()](const std::stop_token& stop) {
        const QByteArray bytes = part->make();
        RemoteFolder server(uplink, stop, connection);
        server.onProgress = [](qint64) {}; // With a callback, a cancel also drops what the kernel still holds.
        return std::pair(qint64{bytes.size()}, server.put(path, bytes));
    };
    std::tie(copy.file.bytes, copy.version) = co_await onThread("the server", std::move(put));
    queue.connection = connection;
    if (setup_.unindexed.size() < mostUnindexed)
        setup_.unindexed.push_back(copy);
    noteSent(queue, *part, copy.file.bytes, now() - start);
}

void LiveSender::noteSent(Queue& queue, const LivePart& part, qint64 bytes, Duration took) {
    queue.sent.add(part.range);
    std::erase_if(queue.parts, [&](const Part& one) {
        return RangeSet<TimeRange>{one->range}.without(queue.sent).empty() && one->range.to < part.range.from;
    });
    const double bytesInTime =
        static_cast<double>(bytes) * toSeconds(setup_.budgets[Limit::Offsite].limit() / 8) / toSeconds(took);
    for (const Part& better : queue.parts) {
        if (better->quality < queue.quality && now() > queue.fellBackAt + shortestFallback &&
            static_cast<double>(better->bytes) < bytesInTime)
            queue.quality = better->quality;
    }
    if (queue.quality == Quality::Main && (part.quality == Quality::Main || !part.available.front()))
        setLateness(queue, {});
    changed_.notifyAll();
}

void LiveSender::setLateness(Queue& queue, const QString& lateness) {
    if (queue.lateness == lateness || (!lateness.isEmpty() && !isRecorded(queue)))
        return;
    queue.lateness = lateness;
    isLate_ = std::ranges::any_of(queues_, [](const auto& entry) { return !entry.second.lateness.isEmpty(); });
    if (!lateness.isEmpty())
        setup_.events.publish(event::OffsiteLate{setup_.uplink.name, lateness});
    else if (!isLate_)
        setup_.events.publish(event::OffsiteOk{setup_.uplink.name});
}

/// Indexing is a task of its own, so that a slow disk holds up no part.
Async<> LiveSender::keepIndexing() {
    while (true) {
        while (setup_.unindexed.empty())
            co_await changed_.wait("a part that has arrived");
        const std::vector<Copy> parts = setup_.unindexed;
        if ((co_await attempt(setup_.archive.use([parts](Store& store) { copies::add(store, parts); }))).ok()) {
            setup_.unindexed.erase(setup_.unindexed.begin(), setup_.unindexed.begin() + std::ssize(parts));
            setup_.onIndexed();
        } else {
            co_await sleep(5s, "the disk");
        }
    }
}

} // namespace watchpost
