#include "camera/onvif/device.h"

#include "camera/net/http.h"
#include "camera/onvif/xml.h"
#include "core/thread.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QTimeZone>
#include <QUuid>

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr const char* deviceService = "http://www.onvif.org/ver10/device/wsdl";
constexpr const char* mediaService = "http://www.onvif.org/ver10/media/wsdl";
constexpr const char* media2Service = "http://www.onvif.org/ver20/media/wsdl";
constexpr std::size_t mostChannels = 128;

struct Profile {
    QString token;
    QSize size;
};

/// Blocking.
class Conversation {
public:
    Conversation(const QString& typed, const Access& access, std::stop_token stop)
        : device_(Address::parse(typed.contains("://") ? typed : "http://" + typed.trimmed()).loggedInWith(access)),
          pin_(access.certificatePin), stop_(std::move(stop)) {
        if (!device_.scheme.startsWith("http"))
            throw Fault(Step::Address, "an ONVIF address is a host, or begins with http:// or https://");
        if (device_.path.size() <= 1)
            device_.path = "/onvif/device_service";
    }

    std::vector<OnvifChannel> channels() {
        learnClock();
        findMedia();
        std::vector<OnvifChannel> found;
        for (auto& [source, profiles] : profilesBySource()) {
            if (found.size() == mostChannels)
                break;
            std::ranges::sort(profiles, {}, [](const Profile& profile) {
                return -qint64{profile.size.width()} * profile.size.height();
            });
            OnvifChannel& channel = found.emplace_back(OnvifChannel{streamOf(profiles.front()), profiles.front().size});
            if (profiles.size() > 1) {
                channel.subUrl = streamOf(profiles.back());
                channel.subSize = profiles.back().size;
            }
        }
        if (found.empty())
            throw Fault(Step::Path, "the device lists no video stream");
        return found;
    }

private:
    /// A device refuses a token stamped far from its own time, and cheap ones often believe that it is 1970.
    void learnClock() {
        const XmlElement reply = call(device_, deviceService, "GetSystemDateAndTime", {}, false);
        const auto number = [&](const char* name) { return reply.first("UTCDateTime").first(name).text.toInt(); };
        const QDateTime time({number("Year"), number("Month"), number("Day")},
                             {number("Hour"), number("Minute"), number("Second")}, QTimeZone::utc());
        clockOffset_ = time.isValid() ? QDateTime::currentDateTimeUtc().secsTo(time) : 0;
    }

    void findMedia() {
        const XmlElement services =
            call(device_, deviceService, "GetServices", "<IncludeCapability>false</IncludeCapability>");
        std::map<QString, QString> urls;
        for (const XmlElement* service : services.all("Service"))
            urls[service->first("Namespace").text] = service->first("XAddr").text;
        media2_ = urls.contains(media2Service);
        QString url = urls[media2_ ? media2Service : mediaService];
        if (url.isEmpty()) // Devices older than ONVIF 2.0.
            url = call(device_, deviceService, "GetCapabilities", "<Category>Media</Category>")
                      .first("Media")
                      .first("XAddr")
                      .text;
        if (url.isEmpty())
            throw Fault(Step::Path, "this address does not answer as an ONVIF camera");
        media_ = device_;
        const Address told = Address::parse(url);
        media_.path = told.path;
        if (told.host == device_.host && told.scheme == device_.scheme)
            media_.port = told.port;
    }

    std::map<QString, std::vector<Profile>> profilesBySource() {
        const XmlElement reply = callMedia("GetProfiles", media2_ ? "<Type>All</Type>" : "");
        std::map<QString, std::vector<Profile>> profiles;
        for (const XmlElement* profile : reply.all("Profiles")) {
            const XmlElement& size =
                profile->first(media2_ ? "VideoEncoder" : "VideoEncoderConfiguration").first("Resolution");
            if (!size.name.isEmpty())
                profiles[profile->first("SourceToken").text].push_back(
                    {profile->attributes["token"],
                     {size.first("Width").text.toInt(), size.first("Height").text.toInt()}});
        }
        return profiles;
    }

    QString streamOf(const Profile& profile) {
        const QString setup = media2_ ? "<Protocol>RTSP</Protocol>"
                                      : "<StreamSetup><tt:Stream>RTP-Unicast</tt:Stream><tt:Transport><tt:Protocol>RTSP"
                                        "</tt:Protocol></tt:Transport></StreamSetup>";
        const XmlElement reply =
            callMedia("GetStreamUri", setup + "<ProfileToken>" + profile.token.toHtmlEscaped() + "</ProfileToken>");
        Address stream = Address::parse(reply.first("Uri").text);
        if (!stream.scheme.startsWith("rtsp"))
            throw Fault(Step::Path, "the device gave a stream address that is not RTSP");
        // Behind NAT a device names a host that we cannot reach, and the login must go to no other.
        stream.host = device_.host;
        return stream.url();
    }

    [[nodiscard]] QString securityHeader() const {
        const QByteArray nonce = QUuid::createUuid().toRfc4122();
        const QString created = QDateTime::currentDateTimeUtc().addSecs(clockOffset_).toString(Qt::ISODate);
        const QByteArray digest =
            QCryptographicHash::hash(nonce + (created + device_.password).toUtf8(), QCryptographicHash::Sha1);
        return QString(
                   R"(<s:Header><Security xmlns="%1-wssecurity-secext-1.0.xsd"><UsernameToken><Username>%2</Username>)"
                   R"(<Password Type="%1-username-token-profile-1.0#PasswordDigest">%3</Password>)"
                   R"(<Nonce EncodingType="%1-soap-message-security-1.0#Base64Binary">%4</Nonce>)"
                   R"(<Created xmlns="%1-wssecurity-utility-1.0.xsd">%5</Created></UsernameToken></Security></s:Header>)")
            .arg("http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss", device_.username.toHtmlEscaped(),
                 digest.toBase64(), nonce.toBase64(), created);
    }

    XmlElement callMedia(const QString& operation, const QString& arguments) {
        return call(media_, media2_ ? media2Service : mediaService, operation, arguments);
    }

    XmlElement call(const Address& address, const QString& service, const QString& operation, const QString& arguments,
                    bool logIn = true) {
        const QString envelope =
            QString(
                R"(<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" xmlns:tt="http://www.onvif.org/ver10/schema">)"
                R"(%1<s:Body><%2 xmlns="%3">%4</%2></s:Body></s:Envelope>)")
                .arg(logIn && !address.username.isEmpty() ? securityHeader() : QString(), operation, service,
                     arguments);
        HttpRequest request(address, pin_);
        request.aimAtCamera();
        request.addHeader(QString(R"(Content-Type: application/soap+xml; charset=utf-8; action="%1/%2")")
                              .arg(service, operation)
                              .toUtf8());
        request.set(CURLOPT_COPYPOSTFIELDS, envelope.toUtf8().constData());
        const long status = request.perform(stop_);
        if (logIn && (status == 401 || request.body().contains("NotAuthorized") ||
                      request.body().contains("FailedAuthentication")))
            throw loginFault(address, {}, {});
        return XmlElement::parse(request.body());
    }

    Address device_;
    Address media_;
    QString pin_;
    std::stop_token stop_;
    qint64 clockOffset_ = 0;
    bool media2_ = false;
};

} // namespace

Async<std::vector<OnvifChannel>> queryOnvifDevice(QString address, Access access) {
    co_return co_await onThread("the camera's list of streams", [address, access](std::stop_token stop) {
        return Conversation(address, access, std::move(stop)).channels();
    });
}

} // namespace watchpost
