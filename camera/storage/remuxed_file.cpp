#include "camera/storage/remuxed_file.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/media/upright.h"
#include "camera/net/http.h"

#include <QFile>

#include <fcntl.h>
#include <openssl/evp.h>
#include <unistd.h>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

namespace watchpost {
namespace {

constexpr int bufferBytes = 1 << 20;

bool isG711(const AVCodecParameters& codec) {
    return codec.codec_id == AV_CODEC_ID_PCM_MULAW || codec.codec_id == AV_CODEC_ID_PCM_ALAW;
}

const char* containerFor(const QString& path, const Track& video, bool mixedSound) {
    if (path.endsWith(".mkv", Qt::CaseInsensitive))
        return "matroska";
    const AVCodecID codec = video.codec->codec_id;
    const bool usual = (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC) &&
                       (mixedSound || !video.sound || !isG711(*video.sound->codec));
    return usual && !path.endsWith(".mov", Qt::CaseInsensitive) ? "mp4" : "mov";
}

/// The byte type is a parameter because FFmpeg 7 has made the bytes constant.
template <class Byte>
int writeTo(void* device, Byte* bytes, int count) {
    auto* file = static_cast<QSaveFile*>(device);
    if (file->write(reinterpret_cast<const char*>(bytes), count) != count)
        return AVERROR(errno);
    sync_file_range(file->handle(), 0, 0, SYNC_FILE_RANGE_WRITE); // Writing now shortens the final flush.
    return count;
}

std::int64_t seekIn(void* device, std::int64_t offset, int whence) {
    return whence == SEEK_SET && static_cast<QSaveFile*>(device)->seek(offset) ? offset : AVERROR(ESPIPE);
}

/// OpenSSL does the hashing, since Qt's own SHA-256 is several times slower.
QByteArray sha256Of(QFile& file, const std::stop_token& stop) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit(hash.get(), EVP_sha256());
    QByteArray bytes(bufferBytes / 4, Qt::Uninitialized);
    for (qint64 count = 0; (count = file.read(bytes.data(), bytes.size())) != 0;) {
        if (stop.stop_requested())
            throw Stopped();
        if (count < 0)
            throw Fault(Fault::Step::Stream, "cannot read the export back: " + file.errorString());
        EVP_DigestUpdate(hash.get(), bytes.constData(), count);
    }
    EVP_DigestFinal(hash.get(), reinterpret_cast<uchar*>(bytes.data()), nullptr);
    return bytes.left(EVP_MD_size(EVP_sha256())).toHex();
}

} // namespace

void RemuxedFile::Close::operator()(AVFormatContext* output) const {
    AVIOContext* device = output->pb;
    avformat_free_context(output);
    if (device)
        av_free(device->buffer);
    avio_context_free(&device);
}

RemuxedFile::RemuxedFile(const QString& path, const Track& video, Options options) : file_(path), sound_(video.sound) {
    if (!file_.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        throw Fault(Fault::Step::Stream, "cannot write " + path + ": " + file_.errorString());
    AVFormatContext* output = nullptr;
    const char* container = containerFor(path, video, options.mixedSound);
    const QByteArray readBackFrom = "file:/proc/self/fd/" + QByteArray::number(file_.handle());
    check(avformat_alloc_output_context2(&output, nullptr, container, readBackFrom.constData()));
    output_.reset(output);
    output->pb = avio_alloc_context(static_cast<uchar*>(av_malloc(bufferBytes)), bufferBytes, 1, &file_, nullptr,
                                    writeTo, seekIn);
    output->flush_packets = 0;
    if (std::string_view(container) == "matroska") // Without its random ids, the same footage has the same hash.
        output->flags |= AVFMT_FLAG_BITEXACT;
    addStream(video);
    if (sound_ && (options.mixedSound || !holdsSound(container, *sound_)))
        encoder_.emplace(*sound_);
    if (sound_)
        addStream(encoder_ ? *encoder_->track() : *sound_);
    if (options.indexFirst && std::string_view(container) != "matroska")
        check(av_opt_set(output->priv_data, "movflags", "+faststart", 0));
    check(avformat_write_header(output, nullptr));
}

void RemuxedFile::addStream(const Track& track) {
    AVStream* stream = avformat_new_stream(output_.get(), nullptr);
    if (!stream || avcodec_parameters_copy(stream->codecpar, track.codec.get()) < 0)
        throw std::bad_alloc();
    const bool forApple =
        track.codec->codec_id == AV_CODEC_ID_HEVC && std::string_view(output_->oformat->name) != "matroska";
    stream->codecpar->codec_tag = forApple ? MKTAG('h', 'v', 'c', '1') : 0;
    if (track.video) // A clip's rate changes while it grows, and would give the same footage another hash.
        stream->codecpar->bit_rate = 0;
    stream->sample_aspect_ratio = track.codec->sample_aspect_ratio;
    writeOrientation(*stream, track.orientation);
    stream->time_base = {1, track.video ? 90000 : std::max(track.codec->sample_rate, 1)};
}

bool RemuxedFile::hasSound() const { return output_->nb_streams > 1; }

bool RemuxedFile::takes(const Track& sound) const { return encoder_ || (sound_ && sameSound(sound, *sound_)); }

void RemuxedFile::check(int code) const {
    if (code >= 0 && output_ && output_->pb)
        code = output_->pb->error;
    if (code < 0)
        throw Fault(Fault::Step::Stream, "cannot write " + file_.fileName() + ": " + avErrorText(code));
}

/// QuickTime times G.711 by counting its samples, so a pause needs silence. Returns whether the packet has room.
bool RemuxedFile::keepG711InStep(qint64 stamp, const AVPacket& packet) {
    const AVStream& stream = *output_->streams[1];
    const AVRational sample{1, std::max(stream.codecpar->sample_rate, 1)};
    const int channels = std::max(stream.codecpar->ch_layout.nb_channels, 1);
    const qint64 due = av_rescale_q(stamp, stream.time_base, sample);
    const qint64 tolerance = sample.den / 25;
    while (due - samplesWritten_ > tolerance) {
        const AvPtr<AVPacket> silence(av_packet_alloc());
        const int samples = static_cast<int>(std::min<qint64>(due - samplesWritten_, sample.den));
        check(av_new_packet(silence.get(), samples * channels));
        std::fill_n(silence->data, silence->size, stream.codecpar->codec_id == AV_CODEC_ID_PCM_MULAW ? 0xFF : 0xD5);
        silence->stream_index = 1;
        silence->pts = silence->dts = av_rescale_q(samplesWritten_, sample, stream.time_base);
        samplesWritten_ += samples;
        check(av_interleaved_write_frame(output_.get(), silence.get()));
    }
    if (samplesWritten_ - due > tolerance)
        return false;
    lastDts_[1] = av_rescale_q(samplesWritten_, sample, stream.time_base);
    samplesWritten_ += packet.size / channels;
    return true;
}

void RemuxedFile::write(const Packet& packet, double shift) {
    if (packet.track->video || !encoder_) {
        writeAsItIs(packet, shift);
        return;
    }
    for (const Packet& encoded : encoder_->encode(packet, shift)) {
        if (encoded.data->pts >= 0) // The encoder begins with a packet from before the sound.
            writeAsItIs(encoded, 0);
    }
}

/// A frame that comes with no duration is shown for as long as the frame before it. Otherwise a player would leave out
/// the last frame, and the next clip would begin on top of that frame.
void RemuxedFile::extendTo(AVPacket& frame, double tick) {
    shownBeforeLast_ = std::max<qint64>(shownBeforeLast_, std::min<qint64>(frame.pts, shownLast_));
    shownLast_ = std::max<qint64>(shownLast_, frame.pts);
    if (frame.duration > 0) {
        length_ = std::max(length_, static_cast<double>(frame.pts + frame.duration) * tick);
    } else {
        frame.duration = std::max<qint64>(shownLast_ - shownBeforeLast_, 1);
        length_ = static_cast<double>(shownLast_ + frame.duration) * tick;
    }
}

void RemuxedFile::writeAsItIs(const Packet& packet, double shift) {
    const int index = packet.track->video ? 0 : 1;
    const double tick = av_q2d(output_->streams[index]->time_base);
    const auto moved = [&](qint64 stamp) {
        return std::llround((static_cast<double>(stamp) * packet.track->secondsPerTick + shift) / tick);
    };
    const AvPtr<AVPacket> copy(av_packet_clone(packet.data.get()));
    av_packet_free_side_data(copy.get());
    copy->stream_index = index;
    copy->dts = moved(copy->dts != AV_NOPTS_VALUE ? copy->dts : copy->pts);
    copy->pts = moved(copy->pts);
    copy->duration = std::llround(static_cast<double>(copy->duration) * packet.track->secondsPerTick / tick);
    if (index == 1 && isG711(*packet.track->codec) && std::string_view(output_->oformat->name) == "mov") {
        if (!keepG711InStep(copy->pts, *copy))
            return;
        copy->dts = copy->pts = lastDts_[1].value_or(0);
    } else if (lastDts_[index] && copy->dts <= *lastDts_[index]) {
        if (index == 1)
            return;
        copy->dts = *lastDts_[index] + 1;
        copy->pts = std::max(copy->pts, copy->dts);
    }
    lastDts_[index] = copy->dts;
    if (index == 0)
        extendTo(*copy, tick);
    check(av_interleaved_write_frame(output_.get(), copy.get()));
}

void RemuxedFile::sync() { check(fdatasync(file_.handle()) == 0 ? 0 : AVERROR(errno)); }

QByteArray RemuxedFile::finish(const std::stop_token& stop) {
    check(av_write_trailer(output_.get()));
    QFile written("/proc/self/fd/" + QString::number(file_.handle()));
    if (!written.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        throw Fault(Fault::Step::Stream, "cannot read the export back: " + written.errorString());
    return sha256Of(written, stop);
}

void RemuxedFile::commit() {
    sync(); // QSaveFile syncs too, but ignores a failure.
    if (!file_.commit())
        throw Fault(Fault::Step::Stream, "cannot write " + file_.fileName() + ": " + file_.errorString());
}

} // namespace watchpost
