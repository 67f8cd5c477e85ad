#include "tests/support/onvif_events.h"

#include <QDateTime>
#include <QTimeZone>

namespace watchpost::test {

QByteArray notification(const QByteArray& topic, const QByteArrayList& data, const QByteArray& operation,
                        const QByteArray& source) {
    QByteArray items;
    for (qsizetype at = 0; at < data.size(); at += 2)
        items += "<tt:SimpleItem Name='" + data[at] + "' Value='" + data[at + 1] + "'/>";
    return "<n:NotificationMessage><n:Topic>" + topic +
           "</n:Topic><n:Message><tt:Message UtcTime='2001-02-03T04:05:06Z' "
           "PropertyOperation='" +
           operation + "'><tt:Source><tt:SimpleItem Name='Source' Value='" + source + "'/></tt:Source><tt:Data>" +
           items + "</tt:Data></tt:Message></n:Message></n:NotificationMessage>";
}

QByteArray OnvifEvents::extend(Subscriber& subscriber) const {
    const QDateTime itsTime({2001, 2, 3}, {4, 5, 6}, QTimeZone::utc());
    subscriber.lapses = std::chrono::steady_clock::now() + std::chrono::seconds(lifetimeSeconds);
    return QString("<n:CurrentTime>%1</n:CurrentTime><n:TerminationTime>%2</n:TerminationTime>")
        .arg(itsTime.toString(Qt::ISODate), itsTime.addSecs(lifetimeSeconds).toString(Qt::ISODate))
        .toUtf8();
}

QByteArray OnvifEvents::answer(const XmlElement& envelope) {
    const QString& call = envelope.first("Body").children.at(0).name;
    std::unique_lock lock(mutex_);
    if (refusesAll)
        return {};
    if (call == "GetEventProperties")
        return "<TopicSet><tns1:RuleEngine><CellMotionDetector><Motion/></CellMotionDetector></tns1:RuleEngine></"
               "TopicSet>";
    if (call == "CreatePullPointSubscription") {
        Subscriber& added = subscribers_[++subscribed];
        added.waiting = notification(motionTopic, {"IsMotion", moves_ ? "true" : "false"}, "Initialized");
        return "<SubscriptionReference><a:Address>http://192.0.2.9/events</a:Address><a:ReferenceParameters><d:Id "
               "xmlns:d='urn:device'>" +
               QByteArray::number(subscribed) + "</d:Id></a:ReferenceParameters></SubscriptionReference>" +
               extend(added);
    }
    const XmlElement& header = envelope.first("Header").first("Id");
    const int id = header.space == "urn:device" ? header.text.toInt() : 0;
    if (call == "PullMessages")
        news_.wait_for(lock, 1s, [&] { return !subscribers_.contains(id) || !subscribers_[id].waiting.isEmpty(); });
    std::erase_if(subscribers_, [](const auto& one) { return one.second.lapses < std::chrono::steady_clock::now(); });
    if (!subscribers_.contains(id))
        return {};
    if (call == "PullMessages")
        return "<PullMessagesResponse>" + std::exchange(subscribers_[id].waiting, {}) + "</PullMessagesResponse>";
    if (call == "SetSynchronizationPoint") {
        ++synchronized;
        subscribers_[id].waiting += notification(motionTopic, {"IsMotion", moves_ ? "true" : "false"}, "Initialized");
        return "<SetSynchronizationPointResponse/>";
    }
    if (call == "Renew") {
        ++renewed;
        return extend(subscribers_[id]);
    }
    subscribers_.erase(id);
    return "<UnsubscribeResponse/>";
}

void OnvifEvents::send(const QByteArray& message) {
    const std::scoped_lock lock(mutex_);
    for (auto& [id, subscriber] : subscribers_)
        subscriber.waiting += message;
    news_.notify_all();
}

void OnvifEvents::setMotion(bool moves) {
    {
        const std::scoped_lock lock(mutex_);
        moves_ = moves;
    }
    send(notification(motionTopic, {"IsMotion", moves ? "true" : "false"}));
}

void OnvifEvents::forgetSubscriptions() {
    const std::scoped_lock lock(mutex_);
    subscribers_.clear();
    news_.notify_all();
}

std::size_t OnvifEvents::subscriptions() const {
    const std::scoped_lock lock(mutex_);
    return subscribers_.size();
}

} // namespace watchpost::test
