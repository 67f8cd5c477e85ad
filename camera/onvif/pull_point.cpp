#include "camera/onvif/pull_point.h"

#include "camera/net/http.h"
#include "camera/onvif/profiles.h"

#include <QDateTime>
#include <QUuid>

namespace watchpost {

namespace {

constexpr const char* eventsSpace = "http://www.onvif.org/ver10/events/wsdl";
constexpr const char* notificationSpace = "http://docs.oasis-open.org/wsn/b-2";
constexpr const char* managerActions = "http://docs.oasis-open.org/wsn/bw-2/SubscriptionManager/";

/// A lifetime is sent as a duration, since the device's clock may be far from ours.
QString xmlDuration(Duration span) {
    return QString("PT%1S").arg(std::chrono::ceil<std::chrono::seconds>(span).count());
}

/// Both times are by the device's clock, so their difference is right however wrong that clock is.
Duration lifetimeIn(const XmlElement& reply, Duration asked) {
    const auto timeOf = [&](const char* name) { return QDateTime::fromString(reply.first(name).text, Qt::ISODate); };
    const Milliseconds granted(timeOf("CurrentTime").msecsTo(timeOf("TerminationTime")));
    return granted >= 1s ? std::min<Duration>(granted, asked) : asked;
}

QString addressingHeaders(const QString& action, const QString& to) {
    return QString(
               R"(<Action xmlns="%1">%2</Action><MessageID xmlns="%1">urn:uuid:%3</MessageID><To xmlns="%1">%4</To>)")
        .arg("http://www.w3.org/2005/08/addressing", action, QUuid::createUuid().toString(QUuid::WithoutBraces),
             to.toHtmlEscaped());
}

XmlElement askEventService(const SoapClient& client, const QString& operation, const QString& arguments,
                           const std::stop_token& stop) {
    const Address& address = client.addressOf(SoapClient::Service::Events);
    const QString action = QString("%1/EventPortType/%2Request").arg(eventsSpace, operation);
    return client.call({address, eventsSpace, operation, arguments, action, addressingHeaders(action, address.url())},
                       stop);
}

} // namespace

bool mayReportActivity(const SoapClient& client, const std::stop_token& stop) try {
    const XmlElement reply = askEventService(client, "GetEventProperties", {}, stop);
    return reply.first("TopicSet").children.empty() || listsActivity(reply.first("TopicSet"));
} catch (const SoapFault&) {
    return true;
}

PullPoint::PullPoint(const Address& device, const QString& certificatePin, const QString& profile, Duration lifetime,
                     const std::stop_token& stop)
    : client_(device, certificatePin, stop), connection_(std::make_shared<HttpConnection>()),
      hasMotors_(client_.offers(SoapClient::Service::Ptz)) {
    if (!client_.offers(SoapClient::Service::Events))
        throw Fault(Fault::Step::Path, "this camera offers no events over ONVIF");
    listsActivity_ = mayReportActivity(client_, stop);
    if (!profile.isEmpty())
        learnChannel(profile, stop);

    const XmlElement reply =
        askEventService(client_, "CreatePullPointSubscription",
                        "<InitialTerminationTime>" + xmlDuration(lifetime) + "</InitialTerminationTime>", stop);
    const XmlElement& reference = reply.first("SubscriptionReference");
    if (reference.first("Address").text.isEmpty())
        throw Fault(Fault::Step::Path, "the camera gave no address for its subscription");
    address_ = client_.onThisDevice(reference.first("Address").text);
    ownAddress_ = client_.onOwnPort(reference.first("Address").text);
    for (const XmlElement& one : reference.first("ReferenceParameters").children)
        references_ +=
            QString(R"(<%1 xmlns="%2">%3</%1>)").arg(one.name, one.space.toHtmlEscaped(), one.text.toHtmlEscaped());
    firstLifetime_ = lifetimeIn(reply, lifetime);
}

void PullPoint::learnChannel(const QString& profile, const std::stop_token& stop) {
    const std::vector<MediaProfile> profiles =
        withMediaService(client_, [&](SoapClient::Service service) { return profilesOf(client_, service, stop); });
    const auto ours = std::ranges::find(profiles, profile, &MediaProfile::token);
    if (ours == profiles.end())
        return;
    hasMotors_ = ours->steerable;
    for (const MediaProfile& other : profiles) {
        if (other.source != ours->source)
            otherChannels_ << other.sourceTokens;
    }
    otherChannels_.removeIf(
        [&](const QString& token) { return token.isEmpty() || ours->sourceTokens.contains(token); });
}

/// The action ends in the operation's name.
SoapClient::Request PullPoint::requestFor(const QString& space, const QString& action, const QString& arguments) const {
    const Address& address = usesOwnAddress_ ? *ownAddress_ : address_;
    return {address,
            space,
            action.section('/', -1),
            arguments,
            action + "Request",
            addressingHeaders(action + "Request", address.url()) + references_};
}

std::vector<CameraReport> PullPoint::pull(std::chrono::seconds wait, const std::stop_token& stop) const {
    const bool isFirst = !std::exchange(hasPulled_, true);
    try {
        return pullOnce(wait, stop);
    } catch (const Fault&) {
        if (!isFirst || !ownAddress_)
            throw;
    }
    usesOwnAddress_ = true;
    return pullOnce(wait, stop);
}

std::vector<CameraReport> PullPoint::pullOnce(std::chrono::seconds wait, const std::stop_token& stop) const try {
    SoapClient::Request request =
        requestFor(eventsSpace, eventsSpace + QString("/PullPointSubscription/PullMessages"),
                   "<Timeout>" + xmlDuration(wait) + "</Timeout><MessageLimit>100</MessageLimit>");
    request.heldFor = wait;
    const XmlElement reply = client_.call(request, stop, connection_);
    // Another reply has no events, and would pass for a still scene.
    if (reply.first("PullMessagesResponse").name.isEmpty())
        throw Fault(Fault::Step::Stream, "the camera answered a request for its events with something else");

    std::vector<CameraReport> reports;
    for (const XmlElement* notification : reply.all("NotificationMessage"))
        std::ranges::move(reportsOf(*notification), std::back_inserter(reports));
    std::erase_if(reports, [this](const CameraReport& one) {
        return !one.sources.isEmpty() && otherChannels_.contains(one.sources.first());
    });
    return reports;
} catch (const HungUp&) {
    return {}; // A Tapo camera hangs up to say that nothing has happened.
}

void PullPoint::synchronize(const std::stop_token& stop) const {
    client_.call(requestFor(eventsSpace, eventsSpace + QString("/PullPointSubscription/SetSynchronizationPoint"), {}),
                 stop);
}

Duration PullPoint::renew(Duration lifetime, const std::stop_token& stop) const {
    const QString arguments = "<TerminationTime>" + xmlDuration(lifetime) + "</TerminationTime>";
    return lifetimeIn(client_.call(requestFor(notificationSpace, managerActions + QString("Renew"), arguments), stop),
                      lifetime);
}

void PullPoint::unsubscribe(const std::stop_token& stop) const {
    client_.call(requestFor(notificationSpace, managerActions + QString("Unsubscribe"), {}), stop);
}

} // namespace watchpost
