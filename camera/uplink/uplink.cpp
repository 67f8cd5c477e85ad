#include "camera/uplink/uplink.h"

#include "camera/offsite/off_site.h"
#include "camera/storage/outbox.h"
#include "camera/storage/records.h"
#include "camera/storage/uplink_rows.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr Duration delayAfterDiskTrouble = 5s;
constexpr Duration firstRetryOfParked = 15s;
constexpr Duration rarestRetryOfParked = 1h;
constexpr std::size_t mostUnindexed = 1000;

} // namespace

Uplink::Uplink(const UplinkSettings& uplink, const Settings& station, Archive& archive, EventBus& events)
    : settings_(uplink), station_(station), archive_(archive), events_(events) {
    budgets_.set(station.limits);
    events.on<event::FileSaved, event::FileRecovered, event::FileDropped, event::FilesVanished, event::DiskOk>(
        this, [this](const auto&) { noteOutboxChanged(); });
    connect(&events, &EventBus::publish, this, [this](const Event& event) {
        if (target_)
            target_->hear(event);
    });
}

bool Uplink::configure(const UplinkSettings& uplink, const Settings& station) {
    const bool restart = uplink != settings_ || station.station != station_.station ||
                         (keepsFiles() && station.backup != station_.backup);
    const bool changesBackup = station != station_;
    if (target_ && settings_.commands && !uplink.commands)
        target_->withdrawCommands();
    settings_ = uplink;
    station_ = station;
    budgets_.set(station.limits);
    for (const auto& [path, upload] : uploads_)
        upload->setLimits(station_.limitsFor(upload->camera()));
    if (target_ && !restart)
        target_->follow(station_);
    if (offSite_ && changesBackup && !restart)
        offSite_->backUpSoon();
    noteOutboxChanged();
    return restart;
}

UplinkStatus Uplink::status() const {
    UplinkStatus status = status_;
    status.name = settings_.name;
    if (!announcedProblem_.isEmpty())
        status.problem = announcedProblem_;
    return status;
}

void Uplink::reviewProblem() {
    changed_.notifyAll();
    const std::optional<QString> connection = target_->problem();
    const bool ofConnection = !connection.value_or("").isEmpty() || !pacing_.problem;
    std::optional<QString> problem = ofConnection ? connection : pacing_.problem;
    const bool failing = !problem.value_or("").isEmpty();
    const std::optional<QString> offSite = offSite_ ? offSite_->problem() : std::nullopt;
    const bool isOffSite = !failing && status_.parked == 0 && (!offSite.value_or("").isEmpty() || isProblemOffSite_);
    if (!failing && status_.parked > 0)
        problem = status_.problem;
    else if (isOffSite)
        problem = offSite;
    if (!problem || announcedProblem_ == *problem)
        return;
    announcedProblem_ = *problem;
    isProblemOffSite_ = isOffSite && !problem->isEmpty();
    const bool onlyRefused = !failing || (!ofConnection && pacing_.refused);
    if (problem->isEmpty())
        events_.publish(event::UplinkUp{settings_.name, settings_.id()});
    else
        events_.publish(event::UplinkDown{settings_.name, *problem, onlyRefused ? Severity::Warning : Severity::Failure,
                                          settings_.id()});
}

void Uplink::noteOutboxChanged() {
    outboxChanged_ = true;
    changed_.notifyAll();
}

Async<> Uplink::run() {
    co_await archive_.health
        .checked(); // A launch that is refused the folder must not speak for the station that holds it.
    next_.clear();
    announced_.reset();
    isOutboxOpen_ = false;
    pacing_ = {.onProblemChanged = [this] {
        serverRecovered_ = pacing_.problem->isEmpty();
        if (serverRecovered_ && offSite_ && !offSite_->problem().value_or("").isEmpty())
            offSite_->backUpSoon();
        reviewProblem();
    }};
    target_ = Target::of(settings_, station_, archive_.store()->folder());
    target_->onProblemChanged = [this] { reviewProblem(); };
    target_->onOrder = [this](const event::OrderReceived& order) { events_.publish(order); };
    co_await taskGroup("uplink", [this](TaskGroup& group) {
        group.spawn("connection", target_->stayConnected());
        group.spawn("outbox", readOutboxForever());
        group.spawn("refused files", retryParkedForever());
        if (keepsFiles())
            group.spawn("off site", keepOffSite());
        // The senders share one name, so that the log counts their like failures in one entry.
        for (int sender = 2; sender <= mostAtOnce && !settings_.isBroker(); ++sender)
            group.spawn("upload to \"" + settings_.name + '"', sendForever(false));
        return sendForever(true);
    });
}

Async<> Uplink::keepOffSite() {
    const bool hasChanged = std::exchange(hasRun_, true);
    const auto isOutboxEmpty = [this] { return !outboxChanged_ && status_.waiting + status_.parked == 0; };
    OffSiteWorkers workers({settings_, station_, archive_, events_, budgets_, pacing_.livePartsUnderWay,
                            unindexedLiveParts_, isOutboxEmpty, [this] { noteOutboxChanged(); },
                            [this] { reviewProblem(); }});
    // The index should know the uplink first, but live parts must leave even if the disk has hung.
    for (const TimePoint end = now() + 2s; !isOutboxOpen_ && now() < end;)
        co_await changed_.waitUntil(end, "the outbox");
    offSite_ = &workers;
    const auto forget = qScopeGuard([this] { offSite_ = nullptr; });
    co_await workers.run(hasChanged);
}

Async<> Uplink::readOutboxForever() {
    while (true) {
        static_cast<void>(co_await attempt(readOutbox())); // Only the disk fails here, and it has its own alarm.
        next_.clear();
        co_await sleep(delayAfterDiskTrouble, "the disk");
    }
}

Async<> Uplink::readOutbox() {
    const QString id = settings_.id();
    for (std::optional<int> opening; true;) {
        if (opening != archive_.store()->index.openings()) {
            opening = archive_.store()->index.openings();
            co_await archive_.useAtLength([uplink = settings_](Store& store) {
                if (uplinkRows::open(store, uplink))
                    copies::doubtNewest(store, uplink.id());
                outbox::unpark(store, uplink.id());
            });
        }
        outboxChanged_ = false;
        co_await withdrawGoneCameras();
        co_await indexEarlierUploads();
        takenSinceReading_.clear();
        for (const Sent& sent : unindexed_)
            takenSinceReading_ << sent.file.path;
        for (const auto& [path, upload] : uploads_)
            takenSinceReading_ << path;
        const int mostNext = (2 * mostAtOnce) + static_cast<int>(unindexed_.size());
        const auto summary =
            co_await archive_.use([id, mostNext](Store& store) { return outbox::summary(store, id, mostNext); });
        isOutboxOpen_ = true;
        status_ = {settings_.name, summary.waiting, summary.parked, status_.sent, summary.parkedReason};
        next_.assign(summary.next.begin(), summary.next.end());
        std::erase_if(next_, [this](const StoredFile& file) { return takenSinceReading_.contains(file.path); });
        forgetProblemOfGoneFiles();
        reviewProblem();
        const TimePoint nextTry = now() + delayAfterDiskTrouble;
        while (!outboxChanged_ && !unindexed_.empty() && now() < nextTry)
            co_await changed_.waitUntil(nextTry, "the disk");
        while (!outboxChanged_ && unindexed_.empty())
            co_await changed_.wait("a change");
    }
}

Async<bool> Uplink::tryToIndex(Sent sent) {
    const Result<> indexed = co_await attempt(archive_.use([sent](Store& store) {
        copies::add(store, sent.copies);
        outbox::markSent(store, sent.uplink, sent.file);
    }));
    if (indexed.ok() && offSite_)
        offSite_->noteSent();
    co_return indexed.ok();
}

Async<> Uplink::indexEarlierUploads() {
    while (!unindexed_.empty()) {
        const bool isIndexed = co_await tryToIndex(unindexed_.front());
        if (!isIndexed)
            co_return;
        unindexed_.pop_front();
    }
}

/// The file that failed may have been deleted since. No upload can then show that the server is well, so the backup
/// must.
void Uplink::forgetProblemOfGoneFiles() {
    const bool isOutboxEmpty = status_.waiting + status_.parked == 0 && uploads_.empty();
    if (!offSite_ || !settings_.backup || !isOutboxEmpty || pacing_.problem.value_or("").isEmpty())
        return;
    pacing_.problem.reset();
    isProblemOffSite_ = true;
    offSite_->proveServerAgain();
}

/// The index remembers the announced cameras, since a camera may be taken out of the configuration while Watchpost is
/// off.
Async<> Uplink::withdrawGoneCameras() {
    if (!settings_.isBroker() || announced_ == station_.cameraIds())
        co_return;
    const QStringList ids = station_.cameraIds();
    for (const QString& id :
         co_await archive_.use([ids](Store& store) { return records::noteAnnounced(store.index, ids); }))
        target_->withdraw(id);
    announced_ = ids;
}

bool Uplink::mayTakeNext(bool first) const {
    const bool serverIsWell = pacing_.problem && pacing_.problem->isEmpty();
    return !next_.empty() && (first || serverIsWell) && unindexed_.size() < mostUnindexed &&
           (next_.front().kind != FileKind::Clip || clipsUnderWay_ < mostClipsAtOnce);
}

Async<> Uplink::sendForever(bool first) {
    while (true) {
        while (!mayTakeNext(first))
            co_await changed_.wait("a file to send");
        if (now() < pacing_.notBefore) {
            co_await sleepUntil(pacing_.notBefore, "the next try");
            continue;
        }
        const StoredFile file = next_.front();
        next_.pop_front();
        const Result<bool> delivered = co_await attempt(deliver(file, pacing_));
        if (!delivered.ok())
            co_await sleep(delayAfterDiskTrouble, "the disk");
    }
}

/// Parked files are retried one at a time, so that a wrong login is not tried thousands of times.
Async<> Uplink::retryParkedForever() {
    for (Backoff backoff(firstRetryOfParked, rarestRetryOfParked); true;) {
        while (status_.parked == 0) {
            backoff.reset();
            co_await changed_.wait("a refused file");
        }
        co_await awaitNextRetry(now() + backoff.next());
        static_cast<void>(co_await attempt(retryParked())); // Only the disk fails here, and it has its own alarm.
    }
}

Async<> Uplink::awaitNextRetry(TimePoint due) {
    while (now() < due && !serverRecovered_ && status_.parked > 0)
        co_await changed_.waitUntil(due, "the next try at a refused file");
    serverRecovered_ = false;
}

Async<> Uplink::retryParked() {
    Pacing pacing{
        .livePartsUnderWay =
            pacing_.livePartsUnderWay}; // A file that the server will never take must not slow down the others.
    const auto readNext = [id = settings_.id()](Store& store) { return outbox::nextParked(store, id); };
    while (const std::optional<StoredFile> file = co_await archive_.use(readNext)) {
        if (!unindexed_.empty() || !co_await deliver(*file, pacing))
            co_return;
        if (pacing_.refused && pacing.problem)
            pacing_.problem = pacing.problem; // The server takes files again, though no new file has shown that.
    }
}

Async<bool> Uplink::deliver(StoredFile file, Pacing& pacing) {
    const QString name = settings_.name;
    const QString id = settings_.id();
    const QString path = archive_.store()->pathOf(file);
    const int clips = file.kind == FileKind::Clip ? 1 : 0;
    Upload upload(*target_, pacing, station_.limitsFor(file.camera));
    uploads_[file.path] = &upload;
    takenSinceReading_ << file.path;
    clipsUnderWay_ += clips;
    const auto forget = qScopeGuard([&] {
        uploads_.erase(file.path);
        clipsUnderWay_ -= clips;
        noteOutboxChanged();
    });

    const Result<> ending = co_await attempt(upload.run(file, path));
    if (ending.ok() || ending.errorAs<Superseded>()) {
        status_.sent += ending.ok() ? 1 : 0;
        events_.publish(ending.ok() ? Event(event::UploadDone{name, path}) : event::UploadSkipped{name, path});
        Sent sent{id, file};
        if (keepsFiles())
            sent.copies.push_back({file, id, safeName(station_.stationName()),
                                   clips > 0 ? Copy::State::Unchecked : Copy::State::Checked, upload.version()});
        const bool isIndexed = co_await tryToIndex(sent);
        if (!isIndexed)
            unindexed_.push_back(std::move(sent));
        co_return isIndexed;
    }
    if (ending.errorAs<Refusal>()) {
        const QString reason = explain(ending.error());
        // The status set below holds until the outbox is read again, so that another file's success does not pass for
        // the end of the trouble.
        if (ending.errorAs<Refusal>()->step() == Fault::Step::Disk) // The file could not be read.
            archive_.store()->suspect(path);
        status_.parked = std::max<qint64>(status_.parked, 1);
        status_.problem = reason;
        co_await archive_.use([id, file, reason](Store& store) { outbox::park(store, id, file, reason); });
        events_.publish(event::UploadParked{name, path, reason});
    } else {
        co_await archive_.use([id, file](Store& store) { outbox::defer(store, id, file); });
    }
    co_return false;
}

} // namespace watchpost
