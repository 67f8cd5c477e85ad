#include "camera/media/av.h"

#include "camera/base/fault.h"
#include "camera/base/secrets.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <mutex>

namespace watchpost {
namespace {

thread_local std::array<char, 512> lastComplaint{};
thread_local qint64 lossesSoFar = 0;

} // namespace

void AvFree::operator()(AVCodecContext* context) const { avcodec_free_context(&context); }
void AvFree::operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
void AvFree::operator()(AVFormatContext* input) const { avformat_close_input(&input); }
void AvFree::operator()(AVFrame* frame) const { av_frame_free(&frame); }
void AvFree::operator()(AVPacket* packet) const { av_packet_free(&packet); }
void AvFree::operator()(SwsContext* scaler) const { sws_freeContext(scaler); }

QString avErrorText(int code) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(code, text.data(), text.size());
    return QString(text.data()).toLower();
}

void captureAvLog() {
    static std::once_flag once;
    std::call_once(once, av_log_set_callback, [](void*, int level, const char* format, va_list arguments) {
        if (level == AV_LOG_WARNING && std::string_view(format).starts_with("RTP: missed"))
            ++lossesSoFar;
        if (level <= AV_LOG_ERROR)
            std::vsnprintf(lastComplaint.data(), lastComplaint.size(), format, arguments);
    });
}

QString lastAvComplaint() { return redact(QString::fromUtf8(lastComplaint.data()).trimmed()); }

qint64 rtpLosses() { return lossesSoFar; }

void forgetAvComplaint() { lastComplaint.front() = 0; }

AvPtr<AVFormatContext> openClip(const QString& path) {
    captureAvLog();
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    AVFormatContext* opened = nullptr;
    const int code = avformat_open_input(&opened, ("file:" + path).toUtf8().constData(), nullptr, &options);
    av_dict_free(&options);
    AvPtr<AVFormatContext> input(opened);
    if (code < 0)
        throw Fault(Fault::Step::Path, "cannot open " + path + ": " + avErrorText(code));
    return input;
}

AvPtr<AVFormatContext> openVideoFile(const QString& path) {
    AvPtr<AVFormatContext> input = openClip(path);
    if (avformat_find_stream_info(input.get(), nullptr) < 0 ||
        av_find_best_stream(input.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0) < 0)
        throw Fault(Fault::Step::Codec, path + " holds no video");
    return input;
}

} // namespace watchpost
