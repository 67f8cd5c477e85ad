// Sends events to one uplink while they happen, the newest seconds first. When the link is too slow, a camera falls
// back to its sub-stream, and then to pictures. Use it from the runtime's thread.
#pragma once

#include "camera/base/range_set.h"
#include "camera/storage/archive.h"
#include "camera/storage/copies.h"
#include "core/task.h"

#include <deque>

namespace watchpost {

class HttpConnection;

class LiveSender final : public QObject {
public:
    struct Setup {
        UplinkSettings uplink;
        const Settings& station;
        QString folder; ///< The station's folder on the server.
        Archive& archive;
        EventBus& events;
        Budgets& budgets;
        std::shared_ptr<std::atomic<int>> underWay;
        /// Parts that the server has, and the index not yet. They outlive the sender, which an edit of the uplink
        /// restarts.
        std::vector<Copy>& unindexed;
        /// The sender calls this when the index knows of more parts.
        std::function<void()> onIndexed;
    };

    explicit LiveSender(Setup setup);
    /// Runs until cancelled.
    Async<> run();

private:
    using Part = std::shared_ptr<const LivePart>;
    using Quality = LivePart::Quality;

    struct Queue {
        /// Returns the newest part that the server lacks, in the best quality that the link has lately carried.
        [[nodiscard]] Part next() const;

        CameraRef camera;
        std::deque<Part> parts;
        RangeSet<TimeRange> sent;
        Quality quality = Quality::Main;
        TimePoint fellBackAt;
        QString lateness; ///< Why the camera's parts are late; empty while they are in time.
        std::shared_ptr<HttpConnection> connection;
        Task<> sender;
    };

    void take(const event::LivePartReady& ready);
    Async<> sendAll(Queue& queue);
    Async<> sendNewest(Queue& queue, TimePoint due, QString& failure);
    Async<> send(Queue& queue, Part part);
    void noteSent(Queue& queue, const LivePart& part, qint64 bytes, Duration took);
    void setLateness(Queue& queue, const QString& lateness);
    [[nodiscard]] bool isRecorded(const Queue& queue) const;
    Async<> keepIndexing();

    Setup setup_;
    std::map<QString, Queue> queues_; ///< The key is the camera's id.
    bool isLate_ = false;
    Condition changed_;
};

} // namespace watchpost
