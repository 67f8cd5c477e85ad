#include "camera/source/source.h"

#include "camera/net/http.h"
#include "camera/net/tls_tunnel.h"
#include "camera/source/demuxer.h"

#include <QUrl>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr qsizetype longestLogin = 127; // FFmpeg's buffer, which it would cut silently.
constexpr Duration timeForTeardown = 150ms;

/// Tells FFmpeg when to give up. A set flag would also stop TEARDOWN, and cameras have few session slots, so closing
/// gets a moment of its own.
struct Interrupt {
    std::stop_token stop;
    std::optional<TimePoint> closeBy;

    static int check(void* opaque) {
        const auto& self = *static_cast<const Interrupt*>(opaque);
        return self.closeBy ? std::chrono::steady_clock::now() > *self.closeBy : self.stop.stop_requested();
    }
};

class Session {
public:
    explicit Session(std::stop_token stop) : interrupt_{std::move(stop)} {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { interrupt_.closeBy = std::chrono::steady_clock::now() + timeForTeardown; }

    int open(const QByteArray& url, Transport transport) {
        AVFormatContext* context = avformat_alloc_context();
        context->interrupt_callback = {&Interrupt::check, &interrupt_};
        AVDictionary* options = nullptr;
        av_dict_set(&options, "rtsp_transport", transport == Transport::Udp ? "udp" : "tcp", 0);
        av_dict_set(&options, "protocol_whitelist", "tcp,udp,rtp", 0);
        av_dict_set(&options, "allowed_media_types", "video+audio", 0);
        av_dict_set(&options, "user_agent", "Watchpost", 0);
        av_dict_set(&options, "buffer_size", "2097152", 0);
        const int code = avformat_open_input(&context, url.constData(), av_find_input_format("rtsp"), &options);
        av_dict_free(&options);
        input_.reset(context);
        return code;
    }
    [[nodiscard]] AVFormatContext& input() const { return *input_; }

private:
    Interrupt interrupt_;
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
        throw Fault(Step::Connection, "cannot connect to " + shown.authority() + ": " + avErrorText(code));
    case AVERROR_EOF:
    case AVERROR(ECONNRESET):
    case AVERROR(EPIPE):
        throw Fault(Step::Connection, shown.host + " closed the connection");
    default:
        if (complaint.startsWith("Failed to resolve"))
            throw Fault(Step::Name, "the name " + shown.host + " was not found");
        throw Fault(Step::Connection, "the camera did not start an RTSP stream: " +
                                          (complaint.isEmpty() ? avErrorText(code) : complaint));
    }
}

} // namespace

void readRtsp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    Address dialled = request.address;
    std::optional<TlsTunnel> tunnel;
    if (dialled.scheme == "rtsps")
        dialled = tunnel.emplace(request.address, request.certificatePin, stop).entrance();

    Session session(stop);
    const int code = session.open(urlWithLogin(dialled), tunnel ? Transport::Tcp : request.transport);
    if (stop.stop_requested())
        return;
    if (code < 0)
        failToOpen(code, request.address, dialled, stop);

    Demuxer demuxer(session.input());
    sink.connected();
    while (const auto packet = demuxer.next()) {
        if (stop.stop_requested())
            return;
        sink.take(*packet);
    }
    if (demuxer.lastCode() == AVERROR_EOF || demuxer.lastCode() == AVERROR(ECONNRESET))
        throw Fault(Step::Stream, request.address.host + " closed the connection");
    throw Fault(Step::Stream, "the stream broke: " + avErrorText(demuxer.lastCode()));
}

} // namespace watchpost
