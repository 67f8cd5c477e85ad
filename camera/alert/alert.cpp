#include "camera/alert/alert.h"

#include "camera/alert/transport.h"
#include "camera/base/backoff.h"
#include "camera/base/event_json.h"
#include "camera/storage/records.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QJsonDocument>

namespace watchpost {
namespace {

/// Few enough tries not to lock an account.
constexpr Duration delayAfterRejectedLogin = 5min;

} // namespace

Async<> sendAlert(AlertSettings alert, QString station, Message message, Budgets& budgets) {
    // Stuck calls are counted by name, so each alert has its own.
    co_await timeout(budgets[Limit::Alert], onThread("the server of " + alert.name, [=](std::stop_token stop) {
                         sendMessage(alert, station, message, stop);
                     }));
}

Alert::Alert(AlertSettings alert, Settings station, const AlertServices& services)
    : settings_(std::move(alert)), station_(std::move(station)), services_(services),
      rules_(settings_, station_, services.board) {
    connect(&services.board, &TroubleBoard::changed, this, [this] {
        rules_.followBoard();
        heard_.notifyAll();
    });
    connect(&services.events, &EventBus::publish, this, [this](const Event& event) {
        if (rules_.hear(event))
            heard_.notifyAll();
    });
}

bool Alert::configure(const AlertSettings& alert, const Settings& station) {
    station_ = station;
    const bool restart = settings_ != alert;
    settings_ = alert;
    return restart;
}

void Alert::cancellationEnded(const Cancellation& request) {
    if (settings_.on.contains(cancellationEvent))
        hearLater(toJson(request));
}

void Alert::diagnosed(const Diagnosis& diagnosis) {
    if (settings_.on.contains(diagnosisEvent))
        hearLater(toJson(diagnosis));
}

/// An observer must not wake a task.
void Alert::hearLater(const QJsonObject& event) {
    if (rules_.hear(event, {}))
        QMetaObject::invokeMethod(this, [this] { heard_.notifyAll(); }, Qt::QueuedConnection);
}

Async<> Alert::run() {
    co_await services_.archive.health.checked();
    if (services_.archive.health.outage().isEmpty())
        static_cast<void>(co_await attempt(save()));
    co_await taskGroup("alert", [this](TaskGroup& group) {
        group.spawn("rules", queueForever());
        group.spawn("queue", saveForever());
        return sendForever();
    });
}

void Alert::queueDue() {
    for (Message& message : rules_.takeDue())
        queue_.push_back(std::make_shared<Message>(std::move(message)));
    for (; queue_.size() > mostWaiting; ++dropped_) {
        const auto news = std::ranges::find(queue_, Message::Kind::News, &Message::kind);
        queue_.erase(news != queue_.end() ? news : queue_.begin());
    }
}

Async<> Alert::queueForever() {
    while (true) {
        queueDue();
        maybeUnsaved_ = true;
        changed_.notifyAll();
        if (rules_.waiting())
            co_await sleep(200ms, "a trouble to last long enough, or to end");
        else
            co_await heard_.wait("something to report");
    }
}

Async<> Alert::load() {
    QStringList names;
    for (const AlertSettings& alert : station_.alerts)
        names << alert.name;
    const QJsonObject state = co_await services_.archive.use([alert = settings_, names](Store& store) {
        return QJsonDocument::fromJson(records::alertState(store.index, alert.name, alert.url, names).toUtf8())
            .object();
    });
    auto place = queue_.begin();
    for (const auto& message : state["queue"].toArray())
        place = std::next(queue_.insert(place, std::make_shared<Message>(Message::fromJson(message.toObject()))));
    rules_.restore(state["troubles"].toArray());
    loaded_ = true;
    heard_.notifyAll();
}

Async<> Alert::save() {
    const Semaphore::Permit permit = co_await saving_.acquire();
    if (!loaded_)
        co_await load();
    queueDue();
    QJsonArray messages;
    for (const auto& message : queue_)
        messages << message->toJson();
    const QByteArray state =
        QJsonDocument({{"queue", messages}, {"troubles", rules_.saved()}}).toJson(QJsonDocument::Compact);
    changed_.notifyAll();
    if (state == savedState_)
        co_return;
    co_await services_.archive.use([alert = settings_, state](Store& store) {
        records::saveAlertState(store.index, alert.name, alert.url, state);
    });
    savedState_ = state;
}

Async<> Alert::saveForever() {
    while (true) {
        while (!maybeUnsaved_)
            co_await changed_.wait("a change");
        maybeUnsaved_ = false;
        if (!(co_await attempt(save())).ok()) {
            maybeUnsaved_ = true;
            co_await sleep(5s, "the disk");
        }
    }
}

Async<> Alert::sendForever() {
    Backoff backoff(1s, 15s);
    while (true) {
        while (queue_.empty())
            co_await changed_.wait("a message to send");
        const Result<> sent = co_await attempt(sendFirst());
        maybeUnsaved_ = true;
        changed_.notifyAll();
        if (sent.ok()) {
            problem_.clear();
            backoff.reset();
            continue;
        }
        noteProblem(sent.errorAs<TimeoutError>()
                        ? "no answer for " + formatDuration(services_.budgets[Limit::Alert].limit()) +
                              " (alert deadline)"
                        : explain(sent.error()));
        const auto fault = sent.errorAs<Fault>();
        co_await sleep(fault && fault->step() == Fault::Step::Login ? delayAfterRejectedLogin : backoff.next(),
                       "the next try");
    }
}

Async<> Alert::sendFirst() {
    const std::shared_ptr<Message> first = queue_.front();
    if (first->question && services_.archive.health.outage().isEmpty()) {
        if (const auto missed = co_await attempt(services_.missedFootage(*first->question)); missed.ok())
            first->answerFootageQuestion(missed.value());
    }
    Message message = *first;
    const qint64 dropped = dropped_;
    if (dropped > droppedAndTold_) {
        message.event["dropped_before"] = dropped - droppedAndTold_;
        message.text += QString(" Other alerts that could not be sent: %1.").arg(dropped - droppedAndTold_);
    }
    const Result<> sent = co_await attempt(sendAlert(settings_, station_.stationName(), message, services_.budgets));
    if (sent.errorAs<MessageRefused>()) // A refused message would hold up all the others.
        dropped_ += static_cast<qint64>(std::erase(queue_, first));
    if (sent.errorAs<TimeoutError>()) // The line may be too slow for it.
        first->picture.clear();
    sent.value();
    std::erase(queue_, first);
    ++sent_;
    droppedAndTold_ = dropped;
    services_.events.publish(event::AlertSent{settings_.name, message.about()});
}

void Alert::noteProblem(const QString& problem) {
    if (problem_ != problem) {
        problem_ = problem;
        services_.events.publish(event::AlertFailed{settings_.name, problem});
    }
}

} // namespace watchpost
