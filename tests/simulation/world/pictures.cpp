#include "tests/simulation/world/pictures.h"

#include "camera/media/renderer.h"

#include <QRandomGenerator>

#include <bit>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost::simulated {
namespace {

constexpr int width = 64;
constexpr int height = 48;
constexpr int block = 16;
/// Two pictures that were the same down to their noise would pass for a frozen camera.
constexpr int noisePatterns = 100'003;

QByteArray lumaOf(const Scene& scene) {
    static const QByteArray noise = [] {
        QByteArray levels(noisePatterns + (width * height), 0);
        QRandomGenerator dice(1);
        std::ranges::generate(levels, [&dice] { return static_cast<char>(dice.bounded(6)); });
        return levels;
    }();
    const auto [visitorAt, isCovered, pattern] = scene;
    QByteArray luma = noise.sliced(pattern % noisePatterns, width * height);
    char* pixel = luma.data();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x, ++pixel)
            *pixel = static_cast<char>(*pixel + (isCovered ? 20 : 60 + (50 * ((x / 8 + y / 8) % 2))));
        const int top = (block / 2) + (visitorAt.value_or(0) / 8 * 3);
        if (visitorAt && !isCovered && y >= top && y < top + block)
            std::fill_n(pixel - width + (*visitorAt % 8 * width / 8), 8, static_cast<char>(235));
    }
    return luma;
}

/// Writes one NAL unit of H.264.
class Unit {
public:
    explicit Unit(char header) : bytes_(QByteArray("\0\0\0\1", 4) + header) {}

    Unit& bits(unsigned value, int count) {
        while (count-- > 0) {
            pending_ = (pending_ << 1U) | ((value >> count) & 1U);
            if (++pendingBits_ == 8)
                flushByte();
        }
        return *this;
    }
    /// Writes each value as an Exp-Golomb code.
    Unit& numbers(std::initializer_list<unsigned> values) {
        for (const unsigned value : values)
            bits(value + 1, (2 * std::bit_width(value + 1)) - 1);
        return *this;
    }
    /// The bytes must hold no zero.
    Unit& aligned(QByteArrayView bytes) {
        bits(0, (8 - pendingBits_) % 8).bytes_.append(bytes);
        return *this;
    }
    QByteArray finished() { return bits(1, 1).aligned({}).bytes_; }

private:
    void flushByte() {
        if (pending_ <= 3 && bytes_.endsWith(QByteArrayView("\0\0", 2)))
            bytes_ += '\3';
        bytes_ += static_cast<char>(std::exchange(pending_, 0));
        pendingBits_ = 0;
    }

    QByteArray bytes_;
    unsigned pending_ = 0;
    int pendingBits_ = 0;
};

/// The sets say: baseline profile, frame numbers of eight bits, no reordering, one reference frame, CAVLC.
QByteArray parameterSets() {
    Unit sequence('\x67');
    sequence.bits(66, 8).bits(0xC0, 8).bits(10, 8).numbers({0, 4, 2, 1}).bits(0, 1);
    sequence.numbers({(width / block) - 1, (height / block) - 1}).bits(0b1100, 4);
    Unit picture('\x68');
    picture.numbers({0, 0}).bits(0, 2).numbers({0, 0, 0}).bits(0, 3).numbers({0, 0, 0}).bits(0b100, 3);
    return sequence.finished() + picture.finished();
}

QByteArray userDataOf(const std::string& mark) {
    constexpr unsigned unregisteredUserData = 5;
    const QByteArray data = "simulated camera" + QByteArray::fromStdString(mark);
    return Unit('\x06').bits(unregisteredUserData, 8).bits(data.size(), 8).aligned(data).finished();
}

QByteArray blockOf(const QByteArray& luma, int number) {
    const int corner = (number / (width / block) * block * width) + (number % (width / block) * block);
    QByteArray samples;
    for (int row = 0; row < block; ++row)
        samples.append(luma.constData() + corner + (row * width), block);
    return samples.append(block * block / 2, '\x80'); // The chroma is grey.
}

} // namespace

QByteArray jpegOf(const Scene& scene, const std::string& mark) {
    const QByteArray luma = lumaOf(scene);
    const QImage grey(reinterpret_cast<const uchar*>(luma.constData()), width, height, QImage::Format_Grayscale8);
    const QByteArray comment = QByteArray("\xFF\xFE\0", 3) + static_cast<char>(mark.size() + 2) + mark.c_str();
    return toJpeg(grey.convertToFormat(QImage::Format_RGB32)).insert(2, comment);
}

std::shared_ptr<const Track> H264Encoder::track() {
    auto track = std::make_shared<Track>(AvPtr<AVCodecParameters>(avcodec_parameters_alloc()), 1.0 / ticksPerSecond);
    AVCodecParameters& codec = *track->codec;
    const QByteArray sets = parameterSets();
    codec.codec_type = AVMEDIA_TYPE_VIDEO;
    codec.codec_id = AV_CODEC_ID_H264;
    codec.extradata_size = static_cast<int>(sets.size());
    codec.extradata = static_cast<std::uint8_t*>(av_mallocz(sets.size() + AV_INPUT_BUFFER_PADDING_SIZE));
    std::ranges::copy(sets, codec.extradata);
    return track;
}

QByteArray H264Encoder::encode(Scene scene, bool isKeyframe, const std::string& mark) {
    constexpr unsigned blocks = (width / block) * (height / block);
    if (!isKeyframe) // An encoder spends nothing on noise between its keyframes.
        scene.noise = scene_.noise;
    const bool hasChanged = isKeyframe || scene != scene_;
    const QByteArray before = std::exchange(luma_, hasChanged ? lumaOf(scene) : luma_);
    scene_ = scene;
    frameNumber_ = isKeyframe ? 0 : frameNumber_ + 1;

    Unit slice(isKeyframe ? '\x65' : '\x41');
    slice.numbers({0, isKeyframe ? 7U : 5U, 0}).bits(frameNumber_, 8);
    if (isKeyframe)
        slice.numbers({static_cast<unsigned>(scene.noise % 256)});
    slice.bits(0, isKeyframe ? 2 : 3).numbers({0, 1});
    // Each block is skipped, or is of the type I_PCM, which holds plain samples.
    unsigned skipped = hasChanged ? 0 : blocks;
    for (int number = 0; hasChanged && std::cmp_less(number, blocks); ++number) {
        const QByteArray samples = blockOf(luma_, number);
        if (isKeyframe)
            slice.numbers({25}).aligned(samples);
        else if (samples != blockOf(before, number))
            slice.numbers({std::exchange(skipped, 0), 30}).aligned(samples);
        else
            ++skipped;
    }
    if (skipped > 0)
        slice.numbers({skipped});
    return (isKeyframe ? parameterSets() : QByteArray()) + userDataOf(mark) + slice.finished();
}

} // namespace watchpost::simulated
