#include "camera/alert/alert_queue.h"

#include "camera/alert/trouble_board.h"
#include "core/runtime.h"

namespace watchpost {

namespace {

/// The shares of the daily limit that activity may take at once, and that it gets back in a day.
constexpr double shareAtOnce = 0.24;
constexpr double shareInADay = 0.56;

/// The message with the lowest rank goes first, and is dropped last.
int rankOf(const Message& message) {
    switch (message.kind) {
    case Message::Kind::Trouble:
    case Message::Kind::End:
        return 0;
    case Message::Kind::Activity:
        return message.isOfPerson() ? 1 : 2;
    case Message::Kind::News:
        return 2;
    default:
        return 3;
    }
}

QStringList subjectsOf(const Message& message) {
    QStringList names;
    for (const char* list : {"cameras", "uplinks", "stations", "checks"})
        names << message.event[list].toVariant().toStringList();
    return names.isEmpty() ? QStringList(QString()) : names;
}

/// Whether both messages tell of the beginning or the end of one trouble of one subject.
bool areOfOneTrouble(const Message& earlier, const Message& later) {
    if (!earlier.isOfTrouble() || !later.isOfTrouble())
        return false;
    const auto troubleOf = [](const Message& one) {
        return one.kind == Message::Kind::End ? TroubleBoard::beginningOf(one.about()) : one.about();
    };
    const bool isOfOneKind = troubleOf(earlier) == troubleOf(later) || later.about() == "camera.stopped";
    const QStringList subjects = subjectsOf(earlier);
    return isOfOneKind &&
           std::ranges::any_of(subjectsOf(later), [&](const QString& name) { return subjects.contains(name); });
}

} // namespace

std::vector<Message> AlertQueue::add(Message message) {
    for (const auto& earlier : queue_) { // New trouble must not wait out the pause after an old refusal.
        if (message.kind == Message::Kind::Trouble && earlier->onlyTo.isEmpty() && areOfOneTrouble(*earlier, message))
            earlier->notBefore = {};
    }
    queue_.push_back(std::make_shared<Message>(std::move(message)));
    std::vector<Message> dropped;
    while (queue_.size() > mostWaiting) {
        const auto least = std::ranges::max_element(queue_, {}, [](const auto& entry) { return rankOf(*entry); });
        dropped.push_back(**least);
        queue_.erase(least);
    }
    return dropped;
}

double AlertQueue::allowance() const { return std::max(dailyLimit_ * shareAtOnce, 2.0); }

double AlertQueue::spentNow() const {
    const double days = toSeconds(Milliseconds(std::max<qint64>(wallTimeNow() - spentAt_, 0))) / toSeconds(24h);
    return std::max(spent_ - (days * dailyLimit_ * shareInADay), 0.0);
}

bool AlertQueue::mayDraw(double kept) const { return dailyLimit_ == 0 || spentNow() + 1 <= allowance() * (1 - kept); }

/// A refused trouble waits for its next try. Later news of it must not overtake it, or the last word would be stale.
bool AlertQueue::awaitsEarlierNews(const Message& message) const {
    for (const auto& earlier : queue_) {
        if (earlier.get() == &message)
            break;
        if (earlier->onlyTo.isEmpty() && areOfOneTrouble(*earlier, message))
            return true;
    }
    return false;
}

bool AlertQueue::holdsBackActivity() const {
    return std::ranges::any_of(queue_, [this](const auto& entry) {
        const bool matters = entry->isOfPerson() || Milliseconds(wallTimeNow() - entry->happened) > staleAfter;
        return entry->kind == Message::Kind::Activity && matters && !isHeld(*entry) &&
               !mayDraw(entry->isOfPerson() ? 0 : keptFromMotion);
    });
}

bool AlertQueue::isHeld(const Message& message) const {
    const bool ofActivity = message.kind == Message::Kind::Activity || message.isFollowUp();
    return message.notBefore > now() || (ofActivity && mode_.quietUntil(message.cameraId)) ||
           (message.isOfTrouble() && awaitsEarlierNews(message));
}

void AlertQueue::dropFollowUpsInQuiet() {
    std::erase_if(queue_,
                  [this](const auto& entry) { return entry->isFollowUp() && mode_.quietUntil(entry->cameraId); });
}

std::optional<AlertQueue::Batch> AlertQueue::next() const {
    const auto firstThat = [this](const auto& fits) -> std::optional<Batch> {
        const auto found =
            std::ranges::find_if(queue_, [&](const auto& entry) { return !isHeld(*entry) && fits(*entry); });
        return found != queue_.end() ? std::optional(Batch{**found, {*found}}) : std::nullopt;
    };
    if (auto trouble = firstThat([](const Message& one) { return rankOf(one) == 0; }))
        return trouble;
    if (auto activity = nextActivity())
        return activity;
    return firstThat([this](const Message& one) {
        return mayDraw(keptFromMotion) &&
               (one.kind == Message::Kind::News || one.kind == Message::Kind::Picture || !one.video.isEmpty());
    });
}

std::optional<AlertQueue::Batch> AlertQueue::nextActivity() const {
    std::vector<std::shared_ptr<Message>> ready;
    std::ranges::copy_if(queue_, std::back_inserter(ready), [this](const auto& entry) {
        return entry->kind == Message::Kind::Activity && !isHeld(*entry);
    });
    if (ready.empty())
        return std::nullopt;
    const auto person = std::ranges::find_if(ready, &Message::isOfPerson);
    const std::shared_ptr<Message> first = person != ready.end() ? *person : ready.front();
    if (!mayDraw(first->isOfPerson() ? 0 : keptFromMotion))
        return std::nullopt;

    const auto folds = [staleBefore = wallTimeNow() - toMilliseconds(staleAfter)](const auto& entry) {
        return entry->happened < staleBefore && entry->onlyTo.isEmpty();
    };
    if (!folds(first) || std::ranges::count_if(ready, folds) == 1)
        return Batch{*first, {first}};
    std::erase_if(ready, std::not_fn(folds));
    std::vector<Message> stale;
    std::ranges::transform(ready, std::back_inserter(stale), [](const auto& entry) { return *entry; });
    return Batch{Message::ofSeveral(stale), ready};
}

TimePoint AlertQueue::nextChange() const {
    TimePoint next = TimePoint::max();
    for (const auto& entry : queue_)
        next = entry->notBefore > now() ? std::min(next, entry->notBefore) : next;
    for (const double kept : {0.0, keptFromMotion}) {
        if (queue_.empty() || mayDraw(kept))
            continue;
        const double days = (spentNow() + 1 - (allowance() * (1 - kept))) / (dailyLimit_ * shareInADay);
        next = std::min(next, now() + std::chrono::ceil<std::chrono::seconds>(days * 24h));
    }
    return next;
}

void AlertQueue::noteSent(const Batch& batch) {
    if (dailyLimit_ > 0 && rankOf(batch.message) > 0) {
        spent_ = spentNow() + 1;
        spentAt_ = wallTimeNow();
    }
    remove(batch.entries);
}

void AlertQueue::remove(const std::vector<std::shared_ptr<Message>>& entries) {
    for (const auto& entry : entries)
        std::erase(queue_, entry);
}

std::shared_ptr<Message> AlertQueue::nextClipToMake() const {
    const auto clip = std::ranges::find_if(
        queue_, [this](const auto& entry) { return entry->kind == Message::Kind::Clip && !isHeld(*entry); });
    return clip != queue_.end() && (*clip)->video.isEmpty() ? *clip : nullptr;
}

void AlertQueue::saveTo(QJsonObject& state) const {
    QJsonArray messages;
    for (const auto& message : queue_)
        messages << message->toJson();
    state["queue"] = messages;
    state["spent"] = spent_;
    state["spent_at"] = spentAt_;
}

void AlertQueue::restore(const QJsonObject& state) {
    auto place = queue_.begin();
    for (const auto& message : state["queue"].toArray())
        place = std::next(queue_.insert(place, std::make_shared<Message>(Message::fromJson(message.toObject()))));
    spent_ += state["spent"].toDouble();
    spentAt_ = std::max(spentAt_, std::min(state["spent_at"].toInteger(), wallTimeNow()));
}

} // namespace watchpost
