#include "camera/onvif/soap_client.h"

#include "camera/base/wall_clock.h"
#include "camera/net/http.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QTimeZone>
#include <QUuid>

namespace watchpost {
namespace {

/// The namespaces are in the order of `Service`.
constexpr std::array namespaces{"http://www.onvif.org/ver10/device/wsdl", "http://www.onvif.org/ver10/media/wsdl",
                                "http://www.onvif.org/ver20/media/wsdl", "http://www.onvif.org/ver20/ptz/wsdl",
                                "http://www.onvif.org/ver10/events/wsdl"};

/// A SOAP 1.2 fault has a reason and a chain of codes, and a SOAP 1.1 fault has a string.
QString reasonOf(const XmlElement& fault) {
    constexpr int longest = 200;
    const auto codes = fault.all("Value");
    QStringList parts{fault.first("Reason").first("Text").text, fault.first("faultstring").text, fault.text,
                      codes.empty() ? QString() : '(' + codes.back()->text.section(':', -1) + ')'};
    return parts.join(' ').simplified().left(longest);
}

} // namespace

SoapClient::SoapClient(Address device, QString certificatePin, const std::stop_token& stop)
    : certificatePin_(std::move(certificatePin)) {
    if (!device.scheme.startsWith("http"))
        throw Fault(Fault::Step::Address, "an ONVIF address is a host, or begins with http:// or https://");
    if (device.path.size() <= 1)
        device.path = "/onvif/device_service";
    addresses_[Service::Device] = std::move(device);
    learnClock(stop);
    findServices(stop);
}

/// A device refuses a token stamped far from its own time, and cheap ones often believe that it is 1970.
void SoapClient::learnClock(const std::stop_token& stop) {
    const XmlElement reply = call(Service::Device, "GetSystemDateAndTime", {}, stop);
    const auto number = [&](const char* name) { return reply.first("UTCDateTime").first(name).text.toInt(); };
    const QDateTime time({number("Year"), number("Month"), number("Day")},
                         {number("Hour"), number("Minute"), number("Second")}, QTimeZone::utc());
    clockOffset_ = time.isValid() ? time.toSecsSinceEpoch() - (wallTimeNow() / 1000) : 0;
}

void SoapClient::findServices(const std::stop_token& stop) {
    std::optional<SoapFault> refusal;
    const auto ask = [&](const char* operation, const char* arguments) {
        try {
            return call(Service::Device, operation, arguments, stop);
        } catch (const SoapFault& fault) {
            refusal = fault;
            return XmlElement();
        }
    };
    for (const XmlElement listed = ask("GetServices", "<IncludeCapability>false</IncludeCapability>");
         const XmlElement* one : listed.all("Service")) {
        for (const Service service : {Service::Media, Service::Media2, Service::Ptz, Service::Events}) {
            if (one->first("Namespace").text == namespaces[static_cast<int>(service)])
                noteService(service, one->first("XAddr").text);
        }
    }
    if (!offers(Service::Media)) { // Devices older than ONVIF 2.0 name their services only as capabilities.
        const XmlElement capabilities = ask("GetCapabilities", "<Category>All</Category>");
        noteService(Service::Media, capabilities.first("Media").first("XAddr").text);
        noteService(Service::Ptz, capabilities.first("PTZ").first("XAddr").text);
        noteService(Service::Events, capabilities.first("Events").first("XAddr").text);
    }
    if (addresses_.size() == 1)
        throw Fault(Fault::Step::Path, refusal ? refusal->what() : "this address does not answer as an ONVIF camera");
}

Address SoapClient::onThisDevice(const QString& url) const {
    const Address told = Address::parse(url);
    Address address = device();
    address.path = told.path;
    if (told.host == device().host && told.scheme == device().scheme)
        address.port = told.port;
    return address;
}

std::optional<Address> SoapClient::onOwnPort(const QString& url) const {
    const Address told = Address::parse(url);
    Address address = onThisDevice(url);
    if (told.scheme != address.scheme || told.port == address.port || namedPorts_.contains(told.port))
        return std::nullopt;
    address.port = told.port;
    return address;
}

void SoapClient::noteService(Service service, const QString& url) {
    if (url.isEmpty())
        return;
    namedPorts_.insert(Address::parse(url).port);
    addresses_[service] = onThisDevice(url);
}

QString SoapClient::securityHeader() const {
    const QByteArray nonce = QUuid::createUuid().toRfc4122();
    const QString created =
        QDateTime::fromMSecsSinceEpoch(wallTimeNow()).toUTC().addSecs(*clockOffset_).toString(Qt::ISODate);
    const QByteArray digest =
        QCryptographicHash::hash(nonce + (created + device().password).toUtf8(), QCryptographicHash::Sha1);
    return QString(R"(<Security xmlns="%1-wssecurity-secext-1.0.xsd"><UsernameToken><Username>%2</Username>)"
                   R"(<Password Type="%1-username-token-profile-1.0#PasswordDigest">%3</Password>)"
                   R"(<Nonce EncodingType="%1-soap-message-security-1.0#Base64Binary">%4</Nonce>)"
                   R"(<Created xmlns="%1-wssecurity-utility-1.0.xsd">%5</Created></UsernameToken></Security>)")
        .arg("http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss", device().username.toHtmlEscaped(),
             digest.toBase64(), nonce.toBase64(), created);
}

XmlElement SoapClient::call(Service service, const QString& operation, const QString& arguments,
                            const std::stop_token& stop, std::shared_ptr<HttpConnection> connection) const {
    if (!offers(service))
        throw Fault(Fault::Step::Path, "the device has no service for " + operation);
    const QString space = namespaces[static_cast<int>(service)];
    return call({addressOf(service), space, operation, arguments, space + '/' + operation}, stop,
                std::move(connection));
}

XmlElement SoapClient::call(const Request& soap, const std::stop_token& stop,
                            std::shared_ptr<HttpConnection> connection) const {
    constexpr qsizetype largestReply =
        8 * 1024 * 1024; // A recorder's profiles take about 5 kB each, and it has hundreds.
    const Address& address = soap.address;
    const QString headers = (clockOffset_ && !address.username.isEmpty() ? securityHeader() : QString()) + soap.headers;
    const QString envelope =
        QString(
            R"(<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" xmlns:tt="http://www.onvif.org/ver10/schema">)"
            R"(%1<s:Body><%2 xmlns="%3">%4</%2></s:Body></s:Envelope>)")
            .arg(headers.isEmpty() ? headers : "<s:Header>" + headers + "</s:Header>", soap.operation, soap.space,
                 soap.arguments);
    HttpRequest request(address, certificatePin_,
                        connection ? std::move(connection) : std::make_shared<HttpConnection>());
    request.aimAtCamera();
    request.addHeader(
        QString(R"(Content-Type: application/soap+xml; charset=utf-8; action="%1")").arg(soap.action).toUtf8());
    request.setBody(envelope.toUtf8());
    if (soap.heldFor)
        request.expectHangUpAfter(*soap.heldFor);
    QByteArray body;
    request.onBody = [&](QByteArrayView bytes) {
        if (body.append(bytes).size() > largestReply)
            throw Fault(Fault::Step::Stream, address.host + " sent a reply of more than 8 MiB");
    };
    const long status = request.perform(stop);
    body += request.body();
    XmlElement reply = XmlElement::parse(body);
    if (!clockOffset_)
        return reply;
    const XmlElement& fault = reply.first("Fault");
    const bool failed = status >= 300 || !fault.name.isEmpty();
    if (status == 401 || (failed && (body.contains("NotAuthorized") || body.contains("FailedAuthentication"))))
        throw loginFault(address, {}, {});
    if (failed)
        throw SoapFault(Fault::Step::Path,
                        fault.name.isEmpty()
                            ? QString("this address does not answer as an ONVIF camera (HTTP %1)").arg(status)
                            : "the device refused " + soap.operation + ": " + reasonOf(fault));
    return reply;
}

} // namespace watchpost
