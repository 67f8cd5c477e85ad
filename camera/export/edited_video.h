// Makes the file of an export with edits: it decodes the footage, hides and captions each frame, and encodes it again.
// Calls block and throw a `Fault`.
#pragma once

#include "camera/contract/footage.h"
#include "camera/export/caption.h"
#include "camera/media/h264_encoder.h"
#include "camera/storage/remuxed_file.h"
#include "camera/video/decoder.h"
#include "camera/video/frame_notes.h"

namespace watchpost {

class EditedVideo {
public:
    struct Moment {
        Milliseconds inFile{}; ///< The position in the untouched export.
        WallTime time = 0;
    };

    /// `format` is that of most of the footage. The file gets the size, the shape and the colours of `largest`, or
    /// else of its first frame. `shown` matters only if the request hides.
    EditedVideo(ExportRequest request, ShownParts shown, std::shared_ptr<const Track> format, FramePtr largest,
                RemuxedFile::Options options)
        : request_(std::move(request)), shown_(std::move(shown)), format_(std::move(format)),
          largest_(std::move(largest)), options_(options) {}

    /// Takes the packets of the untouched export, each with its shift in that file and its time of day.
    void add(const Packet& packet, double shift, WallTime time);
    /// Returns the file, which still has to be finished and committed.
    RemuxedFile& end();
    /// Returns a sentence for each way in which the file differs from the footage.
    [[nodiscard]] QStringList changes() const;
    /// The file begins with the range, where the untouched export begins at the keyframe before.
    [[nodiscard]] Moment start() const { return start_; }

private:
    struct Sound {
        Packet packet;
        double shift = 0;
        WallTime time = 0;
    };

    [[nodiscard]] bool keepsSound() const { return request_.edits.keepsSound || !request_.edits.hidesOthers; }
    void open(const AVFrame& model);
    void write(const std::vector<FramePtr>& frames);
    void writeSound();
    void hide(AVFrame& frame, WallTime time);

    ExportRequest request_;
    ShownParts shown_;
    std::shared_ptr<const Track> format_;
    FramePtr largest_;
    RemuxedFile::Options options_;
    bool hasScaled_ = false;
    Decoder decoder_{2};
    std::shared_ptr<const Track> decodedTrack_;
    FrameNotes<Moment> moments_;
    std::vector<Sound> waitingSound_; ///< Sound may come before the first frame has been decoded.
    Moment start_;
    Milliseconds writtenTo_{-1};
    cv::Mat blocks_;
    std::optional<Caption> caption_;
    std::optional<H264Encoder> encoder_;
    std::optional<RemuxedFile> file_;
};

} // namespace watchpost
