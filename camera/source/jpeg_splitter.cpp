#include "camera/source/jpeg_splitter.h"

#include "camera/base/fault.h"
#include "camera/media/packet.h"

namespace watchpost {
namespace {

constexpr unsigned markerPrefix = 0xFF;
constexpr unsigned startOfImage = 0xD8;
constexpr unsigned endOfImage = 0xD9;
constexpr unsigned startOfScan = 0xDA;
constexpr unsigned longestScanHeader = 14;

bool isRestart(unsigned marker) { return marker >= 0xD0 && marker <= 0xD7; }
bool isFrameHeader(unsigned marker) { return marker >= 0xC0 && marker <= 0xC3; }

} // namespace

void JpegSplitter::feed(QByteArrayView bytes) {
    buffer_.append(bytes);
    sinceLastPicture_ += bytes.size();
    rereadAllowance_ = std::min(rereadAllowance_ + bytes.size(), largestPart);
    for (bool moved = true; moved;) {
        if (state_ == State::Outside)
            moved = findStart();
        else
            moved = state_ == State::Segments ? readSegment() : readScan();
    }
    if (sinceLastPicture_ > largestPart)
        throw Fault(Fault::Step::Codec,
                    QString("no whole picture in %1 MiB, which is the limit").arg(largestPart >> 20));

    const qsizetype spent = state_ == State::Outside ? position_ : start_;
    buffer_.remove(0, spent);
    position_ -= spent;
    start_ = 0;
}

bool JpegSplitter::findStart() {
    const qsizetype found = buffer_.indexOf("\xFF\xD8\xFF", position_);
    if (found < 0) {
        position_ = std::max(position_, buffer_.size() - 2);
        return false;
    }
    start_ = found;
    position_ = found + 2;
    state_ = State::Segments;
    scanned_ = false;
    size_ = {};
    return true;
}

/// A cut-off segment may have hidden the next picture's start, so look again from just after this picture's start. No
/// byte earns more than one more reading, or a hostile stream would take quadratic time.
void JpegSplitter::giveUpOnPicture() {
    state_ = State::Outside;
    if (const qsizetype read = position_ - start_; read <= rereadAllowance_) {
        rereadAllowance_ -= read;
        position_ = start_ + 2;
    }
}

bool JpegSplitter::readSegment() {
    if (!has(2))
        return false;
    const unsigned marker = byteAt(1);
    if (byteAt(0) != markerPrefix || marker < 0xC0 || marker == startOfImage || isRestart(marker) ||
        (marker == startOfScan && has(4) && wordAt(2) > longestScanHeader)) {
        giveUpOnPicture();
    } else if (marker == markerPrefix) {
        ++position_;
    } else if (marker == endOfImage) {
        position_ += 2;
        state_ = State::Outside;
        if (scanned_) {
            sinceLastPicture_ = buffer_.size() - position_;
            receiver_(QByteArrayView(buffer_).sliced(start_, position_ - start_));
        }
    } else {
        if (!has(4) || !has(2 + wordAt(2)))
            return false;
        if (isFrameHeader(marker) && wordAt(2) >= 8)
            size_ = QSize(static_cast<int>(wordAt(7)), static_cast<int>(wordAt(5)));
        position_ += 2 + wordAt(2);
        if (marker == startOfScan) {
            checkSize(); // An earlier check could read a cut-off header, whose size is unrelated bytes.
            state_ = State::Scan;
            scanned_ = true;
        }
    }
    return true;
}

bool JpegSplitter::readScan() {
    while (true) {
        const qsizetype found = buffer_.indexOf(static_cast<char>(markerPrefix), position_);
        position_ = found < 0 ? buffer_.size() : found;
        if (!has(2))
            return false;
        if (byteAt(1) != 0 && !isRestart(byteAt(1))) {
            state_ = State::Segments;
            return true;
        }
        position_ += 2;
    }
}

void JpegSplitter::checkSize() const {
    const qint64 height = size_.height();
    const qint64 width = size_.width();
    if (width * height > mostPixels)
        throw Fault(Fault::Step::Codec, QString("the picture is too large: %1×%2 is past the limit of %3 megapixels")
                                            .arg(width)
                                            .arg(height)
                                            .arg(mostPixels / 1000000));
}

} // namespace watchpost
