#include "camera/source/source.h"

#include "camera/media/demuxer.h"
#include "camera/net/http.h"
#include "camera/net/tls_tunnel.h"
#include "camera/source/delay_meter.h"

#include <QUrl>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr qsizetype longestLogin = 127; // FFmpeg's buffer, which it would cut silently.
constexpr Duration timeForTeardown = 150ms;

constexpr int mostRedirects = 3;

class Session {
public:
    explicit Session(std::stop_token stop) : stop_(std::move(stop)) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    /// A stop request would also stop TEARDOWN, and cameras have few session slots, so closing gets a moment.
    ~Session() {
        closeBy_ = std::chrono::steady_clock::now() + timeForTeardown;
        input_.reset();
    }

    int open(const QByteArray& url, Transport transport) {
        AVFormatContext* context = avformat_alloc_context();
        context->interrupt_callback = {[](void* self) -> int { return static_cast<Session*>(self)->givesUp(); }, this};
        AVDictionary* options = nullptr;
        av_dict_set(&options, "rtsp_transport", transport == Transport::Udp ? "udp" : "tcp", 0);
        av_dict_set(&options, "protocol_whitelist", "tcp,udp,rtp", 0);
        av_dict_set(&options, "allowed_media_types", "video+audio", 0);
        av_dict_set(&options, "user_agent", "Watchpost", 0);
        av_dict_set(&options, "buffer_size", "2097152", 0);
        opening_ = context;
        const int code = avformat_open_input(&context, url.constData(), av_find_input_format("rtsp"), &options);
        opening_ = nullptr;
        av_dict_free(&options);
        input_.reset(context);
        return code;
    }
    [[nodiscard]] AVFormatContext& input() const { return *input_; }
    /// Where the camera sent us, if that is why `open` failed.
    [[nodiscard]] const std::optional<QString>& redirect() const { return redirect_; }

private:
    /// FFmpeg follows redirects without end, and takes the login along. It puts the new URL in place of the old one
    /// and asks here before it sends a byte, so this is where to stop it.
    bool givesUp() {
        if (opening_ && !firstUrl_)
            firstUrl_ = opening_->url;
        if (opening_ && opening_->url != firstUrl_) // By address, since a camera may redirect to the very same URL.
            redirect_ = QString::fromUtf8(opening_->url);
        return redirect_ || (closeBy_ ? std::chrono::steady_clock::now() > *closeBy_ : stop_.stop_requested());
    }

    std::stop_token stop_;
    std::optional<TimePoint> closeBy_;
    const AVFormatContext* opening_ = nullptr;
    const char* firstUrl_ = nullptr;
    std::optional<QString> redirect_;
    AvPtr<AVFormatContext> input_;
};

QByteArray urlWithLogin(const Address& address) {
    if (address.username.isEmpty())
        return address.url().toUtf8();
    const QByteArray harmless = "!$&'()*,;=\"<>\\^`{|}";
    const QByteArray login = QUrl::toPercentEncoding(address.username, harmless) + ':' +
                             QUrl::toPercentEncoding(address.password, harmless + ':');
    if (login.size() > longestLogin)
        throw Fault(Step::Login, QString("the login is too long for RTSP (%1 bytes once encoded)").arg(longestLogin));
    return "rtsp://" + login + '@' + (address.authority() + address.path).toUtf8();
}

/// FFmpeg does not say what a 401 asked for, so ask again without a login, which counts against no account.
QStringList challengesOf(Address address, const std::stop_token& stop) {
    address.username.clear();
    HttpRequest request(address, {});
    request.aimAtCamera();
    request.set(CURLOPT_RTSP_REQUEST, long{CURL_RTSPREQ_DESCRIBE});
    request.set(CURLOPT_RTSP_STREAM_URI, address.url().toUtf8().constData());
    request.set(CURLOPT_TIMEOUT_MS, 1000L);
    try {
        request.perform(stop);
    } catch (const Fault&) {
        return {};
    }
    return request.headers("www-authenticate");
}

[[noreturn]] void failToOpen(int code, const Address& shown, const Address& dialled, const std::stop_token& stop) {
    const QString complaint = lastAvComplaint();
    switch (code) {
    case AVERROR_HTTP_UNAUTHORIZED: {
        // FFmpeg answers only the last challenge.
        const QStringList challenges = challengesOf(dialled, stop).filter("Digest", Qt::CaseInsensitive);
        throw loginFault(shown, challenges.isEmpty() ? challenges : challenges.last(1), {"MD5"});
    }
    case AVERROR_HTTP_FORBIDDEN:
        throw Fault(Step::Login, "the login was rejected: this user may not watch the stream");
    case AVERROR_HTTP_NOT_FOUND:
        throw Fault(Step::Path, "the camera has no stream at this path");
    case AVERROR(ECONNREFUSED):
    case AVERROR(EHOSTUNREACH):
    case AVERROR(ENETUNREACH):
    case AVERROR(ETIMEDOUT):
        throwCannotConnect(shown, AVUNERROR(code));
    case AVERROR_EOF:
    case AVERROR(ECONNRESET):
    case AVERROR(EPIPE):
        throw Fault(Step::Connection, shown.host + " closed the connection");
    default:
        if (complaint.startsWith("Failed to resolve"))
            throw Unreachable(Step::Name, complaint.contains(shown.host)
                                              ? "the name " + shown.host + " was not found"
                                              : "the camera redirects to a name that was not found");
        throw Fault(Step::Connection, "the camera did not start an RTSP stream: " +
                                          (complaint.isEmpty() ? avErrorText(code) : complaint));
    }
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

void deliver(AVFormatContext& input, const Address& address, PacketSink& sink, const std::stop_token& stop) {
    Demuxer demuxer(input);
    sink.connected();
    DelayMeter video;
    DelayMeter audio;
    while (auto packet = demuxer.next()) {
        if (stop.stop_requested())
            return;
        packet->delay = (packet->track->video ? video : audio).measure(packet->stamp(), packet->arrival);
        sink.take(*packet);
    }
    if (demuxer.lastCode() == AVERROR_EOF || demuxer.lastCode() == AVERROR(ECONNRESET))
        throw Fault(Step::Stream, address.host + " closed the connection");
    throw Fault(Step::Stream, "the stream broke: " + avErrorText(demuxer.lastCode()));
}

} // namespace

void readRtsp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    Address address = request.address;
    for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
        std::optional<TlsTunnel> tunnel;
        const Address dialled =
            address.scheme == "rtsps" ? tunnel.emplace(address, request.certificatePin, stop).entrance() : address;
        Session session(stop);
        const int code = session.open(urlWithLogin(dialled), tunnel ? Transport::Tcp : request.transport);
        if (stop.stop_requested())
            return;
        if (code >= 0) {
            deliver(session.input(), address, sink, stop);
            return;
        }
        if (session.redirect())
            address = redirected(request.address, address, *session.redirect());
        else if (code == AVERROR_HTTP_UNAUTHORIZED && address.username.isEmpty() && !request.address.username.isEmpty())
            throw Fault(Step::Login, "the camera redirects to " + address.url() +
                                         " which asks for a login; if you trust it, enter that address instead");
        else
            failToOpen(code, address, dialled, stop);
    }
    throw Fault(Step::Path, QString("the camera redirects more than %1 times").arg(mostRedirects));
}

} // namespace watchpost
