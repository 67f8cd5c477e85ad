#include "camera/recording/recorder.h"

namespace watchpost {
namespace {

constexpr Duration round = 400ms;
constexpr Duration repeatHangEvery = 1s;
constexpr Duration longestCountedPause = 1s;
/// A burst is written before its round is due, or it might fill the inbox.
constexpr qsizetype bytesThatStartARound = Recorder::mostBytesHeld / 8;

} // namespace

Recorder::Recorder(std::shared_ptr<Store> store, const CameraId& camera, std::function<void(News)> onNews)
    : store_(std::move(store)), onNews_(std::move(onNews)), main_(*store_, syncer_, camera, plan_, freshNews_),
      sub_(*store_, syncer_, camera, plan_, freshNews_), camera_(camera) {}

void Recorder::configure(const StorageSettings& storage, Duration diskLimit) {
    const std::scoped_lock lock(mutex_);
    newPlan_.storage = storage;
    diskLimit_ = diskLimit;
}

void Recorder::follow(const RecordingPlan& plan) {
    const std::scoped_lock lock(mutex_);
    newPlan_.wanted = plan;
}

void Recorder::setAsleep(bool asleep) {
    const std::scoped_lock lock(mutex_);
    newPlan_.asleep = asleep;
}

void Recorder::useSubStream(bool use) {
    const std::scoped_lock lock(mutex_);
    wantsSub_ = use;
}

void Recorder::post(Item item) {
    const TimePoint now = watchpost::now();
    const std::scoped_lock lock(mutex_);
    waitedForRound_ = inbox_.empty() ? 0s : waitedForRound_ + std::min<Duration>(now - lastPost_, longestCountedPause);
    lastPost_ = now;
    const bool full = inboxBytes_ > mostBytesHeld;
    if ((full || waitedForRound_ > round + diskLimit_) && (!toldOfHang_ || now - *toldOfHang_ > repeatHangEvery)) {
        toldOfHang_ = now;
        onNews_({.trouble = "the disk does not answer: " + store_->folder()});
    }
    if (!full) {
        inboxBytes_ += static_cast<qsizetype>(sizeof item) + (item.packet.data ? item.packet.size() : 0);
        inbox_.push_back(std::move(item));
        if (inboxBytes_ > mostBytesHeld) { // What follows is lost, so the clips end here.
            inbox_.push_back({Item::Kind::Cut, Input::Main});
            inbox_.push_back({Item::Kind::Cut, Input::Sub});
            inbox_.push_back({Item::Kind::Cut, Input::Backlog});
        }
    }
    if (inboxBytes_ > bytesThatStartARound)
        filling_.notifyAll();
}

void Recorder::run(const std::stop_token& stop) {
    for (bool last = false; !last;) {
        {
            std::unique_lock lock(mutex_);
            filling_.waitUntil(lock, stop, now() + round, [this] { return inboxBytes_ > bytesThatStartARound; });
        }
        last = stop.stop_requested();
        work(now());
    }
    finishClip();
}

void Recorder::work(TimePoint now) {
    std::unique_lock lock(mutex_);
    const std::vector<Item> items = std::exchange(inbox_, {});
    inboxBytes_ = 0;
    plan_ = newPlan_;
    const bool useSub = wantsSub_;
    lock.unlock();
    // The plan has moved on from a backlog's time, so a backlog is recorded whatever it shows.
    backlogPlan_ = plan_;
    backlogPlan_.wanted = {.until = plan_.wanted.onDuty ? TimePoint::max() : plan_.wanted.until,
                           .eventUntil = TimePoint::max()};

    if (useSub)
        switchStreams(true);
    for (const Item& item : items)
        handle(item);
    switchStreams(useSub);
    main_.flush(now);
    sub_.flush(now);
    if (backlog_)
        backlog_->flush(now);
    passNewsOn();
}

void Recorder::handle(const Item& item) {
    ClipCutter& cutter = item.input == Input::Main ? main_ : sub_;
    if (item.input == Input::Main && item.packet.data && item.packet.track->video)
        lastMainFrame_ = item.packet.captured();
    if (item.input == Input::Backlog)
        handleBacklog(item);
    else if (item.input == Input::Sub && !usingSub_)
        standBy(item);
    else if (item.kind == Item::Kind::Packet)
        cutter.take(item.packet);
    else if (item.kind == Item::Kind::Cut)
        cutter.cut();
    else
        cutter.splice();
    if (item.input == Input::Main && item.kind == Item::Kind::Splice) {
        handleBacklog({Item::Kind::Cut});
        backlogLead_ = main_.lastGroup();
    }
}

void Recorder::handleBacklog(const Item& item) {
    if (item.kind != Item::Kind::Packet) {
        if (backlog_)
            backlog_->cut();
        backlog_.reset();
        backlogLead_.clear();
        return;
    }
    if (!backlog_ && !item.packet.track->video)
        return;
    if (!backlog_) {
        backlog_.emplace(*store_, syncer_, camera_, backlogPlan_, freshNews_);
        for (const Packet& packet : backlogLead_)
            backlog_->take(packet);
    }
    backlog_->take(item.packet);
}

void Recorder::standBy(const Item& item) {
    const Duration preRoll =
        plan_.wanted.until == TimePoint::max() ? 0s : plan_.storage.preRoll + ClipCutter::detectionLag;
    if (item.kind == Item::Kind::Packet)
        standby_.add(item.packet, std::max(lastMainFrame_, TimePoint::min() + preRoll) - preRoll);
    else
        standby_ = {};
}

void Recorder::switchStreams(bool useSub) {
    if (usingSub_ == useSub)
        return;
    usingSub_ = useSub;
    const PreRoll waiting = std::exchange(standby_, {});
    for (const Packet& packet : waiting.packets())
        sub_.take(packet);
    if (!useSub)
        sub_.cut();
}

void Recorder::finishClip() {
    main_.cut();
    sub_.cut();
    handleBacklog({Item::Kind::Cut});
    passNewsOn();
}

void Recorder::passNewsOn() {
    recording_ = main_.recording() || sub_.recording() || (backlog_ && backlog_->recording());
    if (!freshNews_.saved.empty() || !freshNews_.trouble.isEmpty())
        onNews_(std::exchange(freshNews_, {}));
}

} // namespace watchpost
