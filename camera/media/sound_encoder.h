// Encodes any sound again as AAC of one channel, for a container that cannot hold it as it is. The output's stamps
// follow the input's, so the sound stays in step however long it runs. Use each object on one thread.
#pragma once

#include "camera/media/sound.h"

#include <vector>

namespace watchpost {

class SoundEncoder {
public:
    /// `sound` is the first track that the encoder will get, and sets the sample rate. Throws a `Fault`.
    explicit SoundEncoder(const Track& sound);

    [[nodiscard]] const std::shared_ptr<const Track>& track() const { return track_; }
    /// Returns the AAC packets that `packet` completes, with their stamps moved by `shift` seconds.
    std::vector<Packet> encode(const Packet& packet, double shift = 0);

private:
    void follow(qint64 stamp, QByteArray& samples);

    AvPtr<AVCodecContext> encoder_;
    SoundDecoder decoder_;
    std::shared_ptr<const Track> track_;
    QByteArray waiting_;
    std::optional<qint64> waitingFrom_; ///< The stamp at which `waiting_` begins, counted in samples.
};

/// Whether the container of this name, such as "mp4", holds that sound as it is, in a form that players read.
[[nodiscard]] bool holdsSound(std::string_view container, const Track& sound);

[[nodiscard]] bool sameSound(const Track& a, const Track& b);

} // namespace watchpost
