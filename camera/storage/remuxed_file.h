// A video file whose packets are copied from clips, for an export or for a clip that is cut down. It has no name until
// it is whole. Calls block and throw a `Fault`.
#pragma once

#include "camera/media/sound_encoder.h"

#include <QSaveFile>

#include <array>
#include <stop_token>

namespace watchpost {

class RemuxedFile {
public:
    struct Options {
        bool mixedSound = false; ///< Sound of several formats will come, so all sound is encoded in one format.
        /// An index at the front lets the file play while it downloads. The file is then written twice.
        bool indexFirst = false;
    };

    /// The file is Matroska if the path ends in .mkv. Otherwise it is MP4, or QuickTime if the path ends in .mov or MP4
    /// cannot hold the codecs.
    RemuxedFile(const QString& path, const Track& video, Options options);

    [[nodiscard]] bool hasSound() const;
    [[nodiscard]] bool takes(const Track& sound) const;
    [[nodiscard]] bool encodesSound() const { return encoder_.has_value(); }
    /// The packet's stamps are moved by `shift` seconds.
    void write(const Packet& packet, double shift);
    /// Where the video so far ends, in seconds.
    [[nodiscard]] double length() const { return length_; }
    /// Waits until the disk has all that was written so far.
    void sync();
    /// Returns the file's SHA-256.
    QByteArray finish(const std::stop_token& stop);
    void commit();

private:
    struct Close {
        void operator()(AVFormatContext* output) const;
    };

    void addStream(const Track& track);
    void writeAsItIs(const Packet& packet, double shift);
    void extendTo(AVPacket& frame, double tick);
    bool keepG711InStep(qint64 stamp, const AVPacket& packet);
    void check(int code) const;

    QSaveFile file_;
    std::shared_ptr<const Track> sound_;
    std::optional<SoundEncoder> encoder_;
    std::unique_ptr<AVFormatContext, Close> output_;
    std::array<std::optional<qint64>, 2> lastDts_;
    qint64 samplesWritten_ = 0;
    double length_ = 0;
    qint64 shownLast_ = 0; ///< `shownLast_` and `shownBeforeLast_` are in ticks.
    qint64 shownBeforeLast_ = 0;
};

} // namespace watchpost
