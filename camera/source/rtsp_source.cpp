#include "camera/net/http.h"
#include "camera/net/rtsp_tunnel.h"
#include "camera/source/live_input.h"
#include "camera/source/rtsp_session.h"
#include "camera/source/source.h"

#include <QRegularExpression>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr int mostRedirects = 3;

/// FFmpeg does not say what a 401 asked for, so ask again without a login, which counts against no account.
QStringList challengesOf(Address address, const QString& certificatePin, const std::stop_token& stop) try {
    std::optional<RtspTunnel> tunnel;
    if (address.scheme == "rtsps")
        address = tunnel.emplace(address, certificatePin, RtspTunnel::Login::ByCaller, stop).entrance();
    address.username.clear();
    HttpRequest request(address, {});
    request.aimAtCamera();
    request.set(CURLOPT_RTSP_REQUEST, long{CURL_RTSPREQ_DESCRIBE});
    request.set(CURLOPT_RTSP_STREAM_URI, address.url().toUtf8().constData());
    request.set(CURLOPT_TIMEOUT_MS, 3000L);
    request.perform(stop);
    return request.headers("www-authenticate");
} catch (const Fault&) {
    return {};
}

bool isHangUp(int code, const QString& complaint) {
    // FFmpeg takes a reply that never came for a reply with no status.
    return code == AVERROR_EOF || code == AVERROR(ECONNRESET) || code == AVERROR(EPIPE) ||
           (code == AVERROR_INVALIDDATA && complaint.isEmpty());
}

[[noreturn]] void failToOpen(int code, const QString& complaint, const Address& shown) {
    if (isHangUp(code, complaint))
        throw Fault(Step::Connection,
                    shown.host +
                        " hung up, or did not answer in RTSP; check the port, and whether it takes another viewer");
    if (code == AVERROR_HTTP_FORBIDDEN)
        throw Fault(Step::Login, "the login was rejected: this user may not watch the stream");
    if (code == AVERROR_HTTP_NOT_FOUND)
        throw Fault(Step::Path, "the camera has no stream at this path");
    throwIfUnreached(code, complaint, shown);
    throw Fault(Step::Connection,
                "the camera did not start an RTSP stream: " + (complaint.isEmpty() ? avErrorText(code) : complaint));
}

/// The login goes only to the host and scheme that the user named.
Address redirected(const Address& named, const Address& from, const QString& location) {
    if (!location.startsWith("rtsp://", Qt::CaseInsensitive) && !location.startsWith("rtsps://", Qt::CaseInsensitive))
        throw Fault(Step::Path, "the camera redirects to an address that is not RTSP");
    Address to = Address::parse(location);
    if (from.scheme == "rtsps" && to.scheme != "rtsps")
        throw Fault(Step::Certificate, "the camera redirects from rtsps to " + to.host + " without encryption");
    if (to.scheme == named.scheme && to.host.compare(named.host, Qt::CaseInsensitive) == 0 &&
        !named.username.isEmpty()) {
        to.username = named.username;
        to.password = named.password;
    }
    return to;
}

/// Decides what to try next, after each way in which a camera may turn a session down.
class Dialler {
public:
    Dialler(const SourceRequest& request, const std::stop_token& stop)
        : request_(request), stop_(stop), address_(request.address), way_{.udp = request.transport == Transport::Udp} {}

    /// Returns false if there is another way to try.
    bool read(PacketSink& sink) {
        std::optional<RtspTunnel> tunnel;
        if (isTunnelled())
            tunnel.emplace(address_, request_.certificatePin, login_, stop_);
        RtspSession session(stop_);
        forgetAvComplaint();
        const int code = session.open(tunnel ? tunnel->entrance() : address_, {way_.udp && !tunnel, way_.sound});
        if (code >= 0 && !way_.sound)
            sink.soundRefused();
        if (code >= 0 && !stop_.stop_requested())
            deliverLive(session.input(), address_, sink, stop_);
        if (stop_.stop_requested())
            return true;

        tunnel.reset();
        const QString complaint = lastAvComplaint();
        if (session.redirect())
            follow(*session.redirect());
        else if (code == AVERROR_HTTP_UNAUTHORIZED || (isHangUp(code, complaint) && !session.described()))
            changeLogin(code, complaint);
        else if (session.described())
            changeWay(code, complaint, session.offersSound());
        else
            failToOpen(code, complaint, address_);
        return false;
    }

private:
    [[nodiscard]] bool isTunnelled() const {
        return address_.scheme == "rtsps" || login_ == RtspTunnel::Login::ByTunnel;
    }

    void follow(const QString& location) {
        if (++redirects_ > mostRedirects)
            throw Fault(Step::Path, QString("the camera redirects more than %1 times").arg(mostRedirects));
        address_ = redirected(request_.address, address_, location);
    }

    /// The tunnel logs in where FFmpeg could not answer the challenge, or had no connection left to answer it on.
    void changeLogin(int code, const QString& complaint) {
        const bool rejected = code == AVERROR_HTTP_UNAUTHORIZED;
        if (rejected && address_.username.isEmpty() && !request_.address.username.isEmpty())
            throw Fault(Step::Login, "the camera redirects to " + address_.url() +
                                         " which asks for a login; if you trust it, enter that address instead");
        const bool mayChange = !address_.username.isEmpty() && login_ == RtspTunnel::Login::ByCaller;
        const QStringList challenges =
            rejected || mayChange ? challengesOf(address_, request_.certificatePin, stop_) : QStringList();
        // FFmpeg answers only the last Digest challenge, and only with MD5.
        const QStringList digests = challenges.filter("Digest", Qt::CaseInsensitive);
        const bool beyondFfmpeg =
            !digests.isEmpty() && digests.last().contains(QRegularExpression(
                                      R"(algorithm\s*=\s*"?+(?!MD5))", QRegularExpression::CaseInsensitiveOption));
        if (mayChange && (rejected ? beyondFfmpeg : !challenges.isEmpty()))
            login_ = RtspTunnel::Login::ByTunnel;
        else if (rejected)
            throw loginFault(address_, digests, RtspLogin::algorithms);
        else if (login_ == RtspTunnel::Login::ByTunnel)
            throw Fault(Step::Login, "the camera hung up on the login: check the user name and password");
        else
            failToOpen(code, complaint, address_);
    }

    /// Tries the same way once more, so that a passing failure does not cost the sound. The next try is without sound,
    /// and the last is over UDP.
    void changeWay(int code, const QString& complaint, bool offersSound) {
        const bool refusesTransport = code == AVERROR(EPROTONOSUPPORT) || complaint.contains("Nonmatching transport");
        const bool mayUseUdp = request_.transport == Transport::Auto && !isTunnelled() && !way_.udp;
        if (!firstRefusal_) {
            firstRefusal_ = {code, complaint};
            if (!refusesTransport)
                return;
        }
        if (offersSound && way_.sound)
            way_.sound = false;
        else if (mayUseUdp && !isHangUp(code, complaint))
            way_ = {.udp = true};
        else if (refusesTransport)
            throw Fault(Step::Connection, transportRefusal());
        else
            failToOpen(firstRefusal_->first, firstRefusal_->second, address_);
    }

    [[nodiscard]] QString transportRefusal() const {
        if (isTunnelled())
            return "the camera does not send over TCP, which its encryption or its login needs";
        if (request_.transport == Transport::Auto)
            return "the camera sends over neither TCP nor UDP";
        return QString("the camera does not send over %1, which its transport is set to; set it to auto")
            .arg(way_.udp ? "UDP" : "TCP");
    }

    const SourceRequest& request_;
    const std::stop_token& stop_;
    Address address_;
    RtspSession::Options way_;
    RtspTunnel::Login login_ = RtspTunnel::Login::ByCaller;
    int redirects_ = 0;
    std::optional<std::pair<int, QString>> firstRefusal_;
};

} // namespace

void readRtsp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    for (Dialler dialler(request, stop); !dialler.read(sink);) {
    }
}

} // namespace watchpost
