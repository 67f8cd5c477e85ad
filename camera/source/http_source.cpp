#include "camera/net/http.h"
#include "camera/source/jpeg_splitter.h"
#include "camera/source/live_input.h"
#include "camera/source/picture_dater.h"
#include "camera/source/source.h"
#include "core/thread_condition.h"
#include <QScopeGuard>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

using Step = Fault::Step;

/// Reads one reply: an endless MJPEG or FLV stream, or one still picture. The bytes that arrive decide which it is, not
/// the type that the server promised.
class Reply {
public:
    Reply(HttpRequest& request, PacketSink& sink, PictureDater& dater, std::shared_ptr<const Track> jpeg,
          std::shared_ptr<const Track> png)
        : request_(request), sink_(sink), dater_(dater), png_(std::move(png)),
          splitter_([this, track = std::move(jpeg)](QByteArrayView bytes) { deliver(track, bytes); }) {}

    void read(const Address& address, const std::stop_token& stop) {
        request_.onBody = [this](QByteArrayView bytes) { take(bytes); };
        request_.onProgress = [this](qint64) { noteAnswer(); };
        const auto passOnLast = qScopeGuard([this] { dater_.endBurst(); });
        try {
            for (request_.begin(); !isFlv_ && !ended_; dater_.noteNoneWaiting(now()))
                ended_ = !request_.proceed(stop);
            if (isFlv_)
                readFlv(address, stop);
            requireSuccess(request_.status(), address);
        } catch (const Fault& fault) {
            const bool onlyTheLengthWasWrong = fault.step() == Step::Stream && pictures_ == 1 && !streaming();
            if (!onlyTheLengthWasWrong)
                throw;
        }
        if (isPng_)
            deliver(png_, pngBytes_);
        if (streaming())
            throw Fault(Step::Stream, address.host + " closed the connection");
        if (pictures_ == 0)
            throw Fault(Step::Codec, "the address gives no MJPEG or FLV stream and no whole picture, but " +
                                         (type().isEmpty() ? "something unnamed" : type().left(60)));
    }

    [[nodiscard]] bool wasStream() const { return streaming(); }

private:
    [[nodiscard]] QString type() const { return request_.headers("content-type").value(0).toLower(); }
    [[nodiscard]] bool streaming() const { return isFlv_ || type().startsWith("multipart/") || pictures_ > 1; }

    void noteAnswer() {
        if (request_.status() / 100 == 2 && !answered_) {
            answered_ = true;
            sink_.connected();
        }
    }

    void take(QByteArrayView bytes) {
        received_ = now() - request_.sinceLastReceived();
        if (isPng_ ? pngBytes_.isEmpty() : !splitter_.isWithinPicture())
            firstByte_ = received_;
        if (!begun_) {
            begun_ = true;
            sink_.connected();
            isPng_ = type().startsWith("image/png") && bytes.startsWith('\x89');
            isFlv_ = bytes.startsWith("FLV") || type().contains("flv");
        }
        if (isFlv_)
            flvBytes_.append(bytes);
        else if (!isPng_)
            splitter_.feed(bytes);
        else if (pngBytes_.append(bytes).size() > largestPart)
            throw Fault(Step::Codec, QString("the picture is past the limit of %1 MiB").arg(largestPart >> 20));
    }

    /// libcurl keeps the connection, with its login and its certificate, and libavformat sees only the bytes.
    void readFlv(const Address& address, const std::stop_token& stop) {
        constexpr int bufferBytes = 64 * 1024;
        std::function<int(std::uint8_t*, int)> read = [&](std::uint8_t* buffer, int room) {
            return takeFlvBytes(buffer, room, stop);
        };
        AVIOContext* bytes = avio_alloc_context(
            static_cast<uchar*>(av_malloc(bufferBytes)), bufferBytes, 0, &read,
            [](void* reader, std::uint8_t* buffer, int room) {
                return (*static_cast<decltype(read)*>(reader))(buffer, room);
            },
            nullptr, nullptr);
        const auto close = qScopeGuard([&] {
            av_free(bytes->buffer);
            avio_context_free(&bytes);
        });
        deliverFlv(*bytes, address, sink_, stop);
    }

    int takeFlvBytes(std::uint8_t* buffer, int room, const std::stop_token& stop) {
        try {
            while (flvBytes_.isEmpty() && !ended_)
                ended_ = !request_.proceed(stop);
        } catch (const std::exception&) { // An exception must not cross FFmpeg's C frames.
            ended_ = true;
        }
        const int count = static_cast<int>(std::min<qsizetype>(room, flvBytes_.size()));
        std::copy_n(flvBytes_.constData(), count, buffer);
        flvBytes_.remove(0, count);
        return count > 0 ? count : AVERROR_EOF;
    }

    void deliver(const std::shared_ptr<const Track>& track, QByteArrayView bytes) {
        ++pictures_;
        dater_.take(Packet::ofPicture(track, bytes),
                    {.asked = asked_, .firstByte = std::exchange(firstByte_, received_)});
    }

    void requireSuccess(long status, const Address& address) const {
        if (status == 401)
            throw loginFault(address, request_.headers("www-authenticate"), {"MD5", "SHA-256", "SHA-512-256"});
        if (status == 403)
            throw Fault(Step::Login, "the login was rejected: this user may not watch the stream");
        if (status == 404)
            throw Fault(Step::Path, "the camera has no stream at this path");
        if (status >= 300)
            throw Fault(Step::Connection, QString("the camera answered HTTP %1").arg(status));
    }

    HttpRequest& request_;
    PacketSink& sink_;
    PictureDater& dater_;
    TimePoint asked_ = now();
    TimePoint received_;  ///< The bytes at hand had reached this computer by then.
    TimePoint firstByte_; ///< When the present picture began to arrive.
    std::shared_ptr<const Track> png_;
    JpegSplitter splitter_;
    QByteArray pngBytes_;
    qint64 pictures_ = 0;
    bool answered_ = false;
    bool begun_ = false;
    bool isPng_ = false;
    bool isFlv_ = false;
    bool ended_ = false;
    QByteArray flvBytes_;
};

} // namespace

void readHttp(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    HttpRequest http(request.address, request.certificatePin);
    http.aimAtCamera();
    http.set(CURLOPT_FOLLOWLOCATION, 1L);
    http.set(CURLOPT_MAXREDIRS, 3L);
    http.set(CURLOPT_HTTP09_ALLOWED, 1L);
    http.set(CURLOPT_BUFFERSIZE, 128L * 1024);
    http.addHeader("Cache-Control: no-cache");
    const auto jpeg = Track::of(Track::Picture::Jpeg);
    const auto png = Track::of(Track::Picture::Png);

    PictureDater dater(std::bind_front(&PacketSink::take, &sink));
    // Once the camera has given a picture, a few bad replies are left to the grab deadline.
    constexpr int mostBadInARow = 2;
    constexpr Milliseconds askAgainAfter = 250ms;
    int forgivable = 0;
    for (TimePoint due; pauseUntil(due, stop);) {
        const TimePoint asked = now();
        Reply reply(http, sink, dater, jpeg, png);
        try {
            reply.read(request.address, stop);
            forgivable = mostBadInARow;
            due = asked + request.poll;
        } catch (const Fault& fault) {
            if (forgivable-- == 0 || reply.wasStream() || fault.step() == Step::Login ||
                fault.step() == Step::Certificate)
                throw;
            due = now() + std::min(request.poll, askAgainAfter);
        }
    }
}

} // namespace watchpost
