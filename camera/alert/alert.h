// The worker of one [[alert]]: it queues what the rules say, keeps the queue in the index, and sends it. Each alert has
// its own worker, so a dead target delays no other. Use it from the runtime's thread.
#pragma once

#include "camera/alert/alert_queue.h"
#include "camera/alert/alert_rules.h"
#include "camera/alert/allowances.h"
#include "camera/alert/mode_keeper.h"
#include "camera/alert/transport.h"
#include "camera/contract/station.h"
#include "camera/storage/archive.h"
#include "core/condition.h"
#include "core/runtime.h"
#include "core/semaphore.h"

#include <deque>

namespace watchpost {

/// What all alerts of a station share.
struct AlertServices {
    Archive& archive;
    EventBus& events;
    Budgets& budgets;
    const TroubleBoard& board;
    ModeKeeper& modes;
    /// The most footage that any one of the cameras has missed.
    std::function<Async<Milliseconds>(Message::FootageQuestion)> missedFootage;
    /// Makes a short MP4 of a camera's footage, of at most `mostBytes`.
    std::function<Async<QByteArray>(QString cameraId, TimeRange range, qint64 mostBytes)> shortVideo;
    /// Has the camera save a snapshot of motion soon.
    std::function<void(const QString& cameraId)> takePicture;
};

class Alert final : public QObject, private ScopedObserver {
public:
    Alert(AlertSettings alert, Settings station, const AlertServices& services);

    /// Returns whether the change needs `run` to start again.
    bool configure(const AlertSettings& alert, const Settings& station);
    /// Runs until cancelled.
    Async<> run();
    /// Saves the alert's state, as `run` also does by itself. The first call that works reads what an earlier run has
    /// left.
    Async<> save();

    [[nodiscard]] const AlertSettings& settings() const { return settings_; }
    [[nodiscard]] AlertStatus status() const;

private:
    void cancellationEnded(const Cancellation& request) override;
    void diagnosed(const Diagnosis& diagnosis) override;
    void hearLater(const QJsonObject& event);

    void followServiceLimits();
    void queueDue();
    Async<> queueForever();
    Async<> load();
    Async<> saveForever();
    Async<> sendForever();
    Async<> send(AlertQueue::Batch batch);
    void noteSent(const AlertQueue::Batch& batch, const Receipt& receipt);
    /// Decides what becomes of the messages after a try that failed.
    void noteFailed(const AlertQueue::Batch& batch, const Result<Receipt>& failure);
    void queueFollowUps(const Message& sent, const Receipt& receipt);
    Async<> makeClipsForever();
    /// Waits for a change, or until time alone may free a message.
    Async<> awaitQueue(std::string_view waitName);
    void enqueue(Message message);
    void noteOutcome(const Message& message, const QString& outcome);
    void noteProblem(const QString& problem);

    AlertSettings settings_;
    Settings station_;
    const AlertServices& services_;
    AlertRules rules_;
    /// The queue is kept in memory too, since the broken disk is among the things to tell of.
    AlertQueue queue_;
    AttachmentBudget attachments_;
    Condition heard_;
    Condition changed_;
    Semaphore saving_{"an earlier save", 1};
    QByteArray savedState_;
    bool loaded_ = false;
    bool maybeUnsaved_ = false;
    qint64 sent_ = 0;
    qint64 dropped_ = 0;
    qint64 droppedAndTold_ = 0;
    QString problem_;
};

/// Sends a message at once, under the alert deadline.
Async<Receipt> sendAlert(AlertSettings alert, QString station, Message message, Budgets& budgets);

} // namespace watchpost
