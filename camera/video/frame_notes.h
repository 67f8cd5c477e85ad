// Carries a note from each packet to the frame that a decoder makes of it, however frames are reordered. The decoder
// is given each packet's number as its stamp, since a camera's own stamps may be missing or repeated.
#pragma once

#include "camera/media/packet.h"

#include <map>

extern "C" {
#include <libavcodec/packet.h>
#include <libavutil/frame.h>
}

namespace watchpost {

template <class Note>
class FrameNotes {
public:
    /// Returns the packet that the decoder is to be given.
    [[nodiscard]] Packet attach(Note note, Packet packet) {
        constexpr std::size_t deepestReordering = 64;
        AvPtr<AVPacket> data(av_packet_clone(packet.data.get()));
        data->pts = data->dts = ++lastNumber_;
        packet.data = std::move(data);
        notes_.emplace(lastNumber_, std::move(note));
        if (notes_.size() > deepestReordering)
            notes_.erase(notes_.begin());
        return packet;
    }

    [[nodiscard]] std::optional<Note> takeNoteOf(const AVFrame& frame) {
        auto found = notes_.extract(frame.pts);
        return found ? std::optional(std::move(found.mapped())) : std::nullopt;
    }

private:
    std::map<qint64, Note> notes_;
    qint64 lastNumber_ = 0;
};

} // namespace watchpost
