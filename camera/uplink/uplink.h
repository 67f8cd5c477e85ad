// The worker that empties one target's outbox. Each target has its own worker, so a dead target delays no other.
#pragma once

#include "camera/contract/station.h"
#include "camera/settings/budgets.h"
#include "camera/storage/archive.h"
#include "camera/storage/copies.h"
#include "camera/uplink/upload.h"

#include <QSet>

#include <deque>

namespace watchpost {

class OffSiteWorkers;

class Uplink : public QObject {
public:
    /// This many files are sent at once while the server is well, and otherwise one. Clips take only some of the
    /// places, so that a snapshot need not wait for them.
    static constexpr int mostAtOnce = 6;
    static constexpr int mostClipsAtOnce = 2;

    Uplink(const UplinkSettings& uplink, const Settings& station, Archive& archive, EventBus& events);

    /// Returns whether the change needs `run` to start again. Running deadlines move at once.
    bool configure(const UplinkSettings& uplink, const Settings& station);
    /// Runs until cancelled. Starting again retries all parked files at once, and rehearses the backup.
    Async<> run();

    [[nodiscard]] const UplinkSettings& settings() const { return settings_; }
    [[nodiscard]] UplinkStatus status() const;

private:
    /// A file that the server has taken. A broker keeps no copy.
    struct Sent {
        QString uplink;
        StoredFile file;
        std::vector<Copy> copies;
    };

    /// Looks after the backup, the live parts and the files on the server.
    Async<> keepOffSite();
    [[nodiscard]] bool keepsFiles() const { return !settings_.isBroker() && settings_.origin != Origin::Demo; }
    Async<> readOutboxForever();
    Async<> readOutbox();
    Async<> withdrawGoneCameras();
    Async<> sendForever(bool first);
    [[nodiscard]] bool mayTakeNext(bool first) const;
    Async<> retryParkedForever();
    Async<> awaitNextRetry(TimePoint due);
    /// Retries parked files until one is refused again, or none is left.
    Async<> retryParked();
    /// Returns whether the file has left the outbox.
    Async<bool> deliver(StoredFile file, Pacing& pacing);
    /// Returns whether the index has taken it.
    Async<bool> tryToIndex(Sent sent);
    Async<> indexEarlierUploads();
    void noteOutboxChanged();
    void reviewProblem();
    void forgetProblemOfGoneFiles();

    UplinkSettings settings_;
    Settings station_;
    Archive& archive_;
    EventBus& events_;
    std::unique_ptr<Target> target_;
    Budgets budgets_;
    OffSiteWorkers* offSite_ = nullptr; ///< The pointer is null unless the workers are running.
    Pacing pacing_;
    UplinkStatus status_;
    QString announcedProblem_;
    bool serverRecovered_ = false; ///< The server has taken a file since it last refused a new file.
    std::deque<StoredFile> next_;
    std::map<QString, Upload*> uploads_; ///< The key is the file's path.
    QSet<QString> takenSinceReading_;
    std::deque<Sent> unindexed_; ///< A full or failing disk still lists these in the outbox.
    int clipsUnderWay_ = 0;
    std::optional<QStringList> announced_; ///< The camera ids that the index knows a broker to have been told of.
    bool outboxChanged_ = false;
    bool isOutboxOpen_ = false;
    std::vector<Copy> unindexedLiveParts_;
    bool hasRun_ = false;
    bool isProblemOffSite_ = false; ///< The announced problem is about the backup or the copies.
    Condition changed_;
};

} // namespace watchpost
