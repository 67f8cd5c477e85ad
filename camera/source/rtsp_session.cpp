#include "camera/source/rtsp_session.h"

#include "camera/base/fault.h"
#include "camera/source/live_input.h"

#include <QUrl>

#include <span>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

QByteArray urlWithLogin(const Address& address) {
    // FFmpeg silently truncates a longer login.
    constexpr qsizetype longestLogin = 127;
    requireShortPath(address, "RTSP");
    if (address.username.isEmpty())
        return address.url().toUtf8();
    const QByteArray leftUnescaped = "!$&'()*,;=\"<>\\^`{|}";
    const QByteArray login = QUrl::toPercentEncoding(address.username, leftUnescaped) + ':' +
                             QUrl::toPercentEncoding(address.password, leftUnescaped + ':');
    if (login.size() > longestLogin)
        throw Fault(Fault::Step::Login,
                    QString("the login is too long for RTSP (%1 bytes once encoded)").arg(longestLogin));
    return "rtsp://" + login + '@' + (address.authority() + address.path).toUtf8();
}

} // namespace

/// A stop request would also stop TEARDOWN, and cameras have few session slots, so closing briefly ignores the request.
RtspSession::~RtspSession() {
    constexpr Duration timeForTeardown = 150ms;
    closeBy_ = now() + timeForTeardown;
    input_.reset();
}

int RtspSession::open(const Address& address, Options way) {
    const QByteArray url = urlWithLogin(address);
    AVFormatContext* context = avformat_alloc_context();
    context->interrupt_callback = {
        [](void* self) -> int { return static_cast<RtspSession*>(self)->onInterruptCheck(); }, this};
    AVDictionary* options = nullptr;
    av_dict_set(&options, "rtsp_transport", way.udp ? "udp" : "tcp", 0);
    av_dict_set(&options, "protocol_whitelist", "tcp,udp,rtp", 0);
    av_dict_set(&options, "allowed_media_types", way.sound ? "video+audio" : "video", 0);
    av_dict_set(&options, "user_agent", "Watchpost", 0);
    av_dict_set(&options, "buffer_size", "2097152", 0);     // The size is in bytes.
    av_dict_set(&options, "analyzeduration", "1000000", 0); // The time is in microseconds.
    opening_ = context;
    const int code = avformat_open_input(&context, url.constData(), av_find_input_format("rtsp"), &options);
    opening_ = nullptr;
    av_dict_free(&options);
    input_.reset(context);
    return code;
}

/// A failed open frees the context, so its details are copied here, whenever FFmpeg checks for an interrupt.
void RtspSession::copyOpeningDetails() {
    for (const AVStream* stream : std::span(opening_->streams, opening_->nb_streams))
        offersSound_ |= stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    described_ |= opening_->nb_streams > 0 || (opening_->ctx_flags & AVFMTCTX_NOHEADER) != 0;
    // FFmpeg follows any number of redirects, and sends the login to each. It replaces the context's URL before it
    // sends a byte, so this is where to stop a redirect.
    firstUrl_ = firstUrl_ ? firstUrl_ : opening_->url;
    if (opening_->url != firstUrl_) // Compare pointers, since a camera may redirect to the very same URL.
        redirect_ = QString::fromUtf8(opening_->url);
}

bool RtspSession::onInterruptCheck() {
    if (opening_)
        copyOpeningDetails();
    return redirect_ || (closeBy_ ? now() > *closeBy_ : stop_.stop_requested());
}

} // namespace watchpost
