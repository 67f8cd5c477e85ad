#include "camera/net/http.h"
#include "camera/source/live_input.h"
#include "camera/source/source.h"

#include <QRegularExpression>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

QByteArray rtmpUrlOf(const Address& address) {
    // FFmpeg silently truncates a longer user name or password.
    constexpr qsizetype longestLoginPart = 49;
    const QByteArray user = address.username.toUtf8();
    const QByteArray password = address.password.toUtf8();
    if (user.size() > longestLoginPart || password.size() > longestLoginPart)
        throw Fault(Fault::Step::Login,
                    QString("the login is too long for RTMP (%1 bytes for each part)").arg(longestLoginPart));
    // FFmpeg does not decode an RTMP login, so the login goes into the URL as it is.
    static const QRegularExpression endsLogin("[/?#]");
    if ((address.username + address.password).contains(endsLogin) || user.contains(':'))
        throw Fault(Fault::Step::Login, "a login for RTMP cannot hold “/”, “?” or “#”, nor its user name “:”");
    requireShortPath(address, "RTMP");
    return "rtmp://" + (user.isEmpty() ? QByteArray() : user + ':' + password + '@') +
           (address.authority() + address.path).toUtf8();
}

[[noreturn]] void failToOpenRtmp(int code, const Address& address) {
    static const QRegularExpression ofLogin("auth|credential|password", QRegularExpression::CaseInsensitiveOption);
    const QString complaint = lastAvComplaint();
    throwIfUnreached(code, complaint, address);
    if (complaint.contains(ofLogin))
        throw loginFault(address, {}, {});
    // The server's own words may repeat the stream's name, in which vendors put the password.
    throw Fault(Fault::Step::Connection, address.host + " did not start an RTMP stream (" + avErrorText(code) +
                                             "); check the port, the path and any login in it");
}

} // namespace

void readRtmp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    const QByteArray url = rtmpUrlOf(request.address);
    std::stop_token watched = stop;
    const AVIOInterruptCB interrupt{
        [](void* token) -> int { return static_cast<std::stop_token*>(token)->stop_requested(); }, &watched};
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "rtmp,tcp", 0);
    av_dict_set(&options, "rtmp_live", "live", 0);
    av_dict_set(&options, "rtmp_buffer", "0", 0);

    forgetAvComplaint();
    AVIOContext* opened = nullptr;
    const int code = avio_open2(&opened, url.constData(), AVIO_FLAG_READ, &interrupt, &options);
    av_dict_free(&options);
    const std::unique_ptr<AVIOContext, int (*)(AVIOContext*)> bytes(opened, avio_close);
    if (stop.stop_requested())
        return;
    if (code < 0)
        failToOpenRtmp(code, request.address);
    sink.connected();
    deliverFlv(*bytes, request.address, sink, stop);
}

} // namespace watchpost
