#include "camera/export/edited_video.h"

#include "camera/base/fault.h"
#include "camera/media/renderer.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {
namespace {

constexpr Milliseconds betweenKeyframes = 2s;
constexpr std::size_t mostWaitingSound = 1000;

cv::Mat blocksOf(const cv::Mat& luma) {
    const double scale = static_cast<double>(ExportEdits::blocksAcross) / std::max(luma.cols, luma.rows);
    cv::Mat small;
    cv::resize(luma, small, {cvCeil(luma.cols * scale), cvCeil(luma.rows * scale)}, 0, 0, cv::INTER_AREA);
    cv::Mat blocks;
    cv::resize(small, blocks, luma.size(), 0, 0, cv::INTER_NEAREST);
    return blocks;
}

} // namespace

void EditedVideo::add(const Packet& packet, double shift, WallTime time) {
    if (!packet.track->video) {
        if (keepsSound() && time >= request_.range.from && waitingSound_.size() < mostWaitingSound)
            waitingSound_.push_back({packet, shift, time});
        writeSound();
        return;
    }
    // A clip can go on from the clip before without a keyframe, so the decoder starts afresh only at one.
    if (packet.track != decodedTrack_ && (packet.keyframe() || !decodedTrack_)) {
        write(decodedTrack_ ? decoder_.drain() : std::vector<FramePtr>());
        decodedTrack_ = packet.track;
    }
    const Moment moment{Milliseconds(std::llround((packet.stamp().value_or(0) + shift) * 1000)), time};
    write(decoder_.decode(moments_.attach(moment, {decodedTrack_, packet.data})));
}

void EditedVideo::writeSound() {
    if (!file_)
        return;
    for (const Sound& sound : std::exchange(waitingSound_, {})) {
        if (sound.time >= start_.time)
            file_->write(sound.packet, sound.shift - toSeconds(start_.inFile));
    }
}

void EditedVideo::open(const AVFrame& model) {
    encoder_.emplace(model);
    const std::shared_ptr<Track> track = encoder_->track()->copy();
    track->sound = keepsSound() ? format_->sound : nullptr;
    file_.emplace(request_.path, *track, options_);
    if (request_.edits.hasCaption)
        caption_.emplace(captionOf(request_.camera, request_.range.from), std::min(model.width, model.height));
}

/// The blocks are those of the first frame throughout. Blocks that moved would show where bystanders go, and many
/// frames of them can be combined into a finer picture.
void EditedVideo::hide(AVFrame& frame, WallTime time) {
    if (blocks_.empty())
        blocks_ = blocksOf(planeOf(frame, 0));
    cv::Mat hidden(planeOf(frame, 1).size(), CV_8U, 255);
    for (const QRect& part : shown_.at(time, {hidden.cols, hidden.rows}))
        hidden(cv::Rect(part.x(), part.y(), part.width(), part.height())) = 0;
    Stencil(hidden).fill(frame, blocks_);
}

void EditedVideo::write(const std::vector<FramePtr>& frames) {
    for (const FramePtr& frame : frames) {
        const std::optional<Moment> noted = moments_.takeNoteOf(*frame);
        if (!noted || noted->time < request_.range.from)
            continue;
        const Moment moment = *noted;
        if (!encoder_) {
            open(largest_ ? *largest_ : *frame);
            start_ = moment;
        }
        const Milliseconds position = moment.inFile - start_.inFile;
        AVFrame& copy = *encoder_->copyOf(*frame);
        hasScaled_ |= std::abs(frame->width - copy.width) > 1; // The encoder makes an odd width even.
        if (request_.edits.hidesOthers)
            hide(copy, moment.time);
        if (caption_)
            caption_->draw(captionOf(request_.camera, moment.time), copy);
        if (position / betweenKeyframes != writtenTo_ / betweenKeyframes)
            copy.pict_type = AV_PICTURE_TYPE_I;
        writtenTo_ = std::max(writtenTo_ + 1ms, position);
        for (const Packet& encoded : encoder_->encodeOwn(copy, writtenTo_))
            file_->write(encoded, 0);
    }
}

RemuxedFile& EditedVideo::end() {
    write(decoder_.drain());
    writeSound();
    if (!file_)
        throw Fault(Fault::Step::Codec,
                    "this range has no frame that can be decoded; choose a longer one, or export it untouched");
    return *file_;
}

QStringList EditedVideo::changes() const {
    QStringList lines{"The video is encoded again, as H.264."};
    if (hasScaled_)
        lines << "Pictures of different sizes are scaled to one size.";
    if (request_.edits.hidesOthers)
        lines << "The picture is hidden by grey blocks that do not move, except for what follows.";
    for (const Visit& visit : shown_.chosen)
        lines << "A " + visit.label + " is shown from " + localIsoTime(visit.start) + " to " + localIsoTime(visit.end) +
                     '.';
    if (!shown_.chosen.empty())
        lines << "Where somebody else passes in front, that part of the picture is hidden too.";
    if (!shown_.areas.empty())
        lines << QString("Areas that were drawn by hand are shown throughout: %1.").arg(shown_.areas.size());
    if (format_->sound && !keepsSound())
        lines << "The sound is left out.";
    if (caption_)
        lines << "The date, the time and the camera's name are burnt in.";
    if (caption_ && caption_->lacksLetters())
        lines << "Some letters of that name are boxes, since the station's computer has no font for them.";
    lines << "The untouched export is the same range with none of these changes, as Review or --export makes it.";
    return lines;
}

} // namespace watchpost
