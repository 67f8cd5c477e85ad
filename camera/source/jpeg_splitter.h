// Finds whole JPEGs in a stream of bytes by walking their own structure. Firmware gets multipart lengths, boundaries
// and line ends wrong in every way, so none of them is read; a thumbnail lies inside a segment and is stepped over.
#pragma once

#include <QByteArray>
#include <QSize>

#include <functional>

namespace watchpost {

class JpegSplitter {
public:
    using Receiver = std::function<void(QByteArrayView)>;

    explicit JpegSplitter(Receiver receiver) : receiver_(std::move(receiver)) {}

    /// Throws a `Fault` for a picture past `largestPart` or `mostPixels`, or for that many bytes with no picture.
    void feed(QByteArrayView bytes);
    [[nodiscard]] bool isWithinPicture() const { return state_ != State::Outside; }

private:
    enum class State : std::uint8_t { Outside, Segments, Scan };

    bool findStart();
    bool readSegment();
    bool readScan();
    void giveUpOnPicture();
    void checkSize() const;
    [[nodiscard]] unsigned byteAt(qsizetype offset) const { return static_cast<uchar>(buffer_[position_ + offset]); }
    [[nodiscard]] unsigned wordAt(qsizetype offset) const { return (byteAt(offset) << 8U) | byteAt(offset + 1); }
    [[nodiscard]] bool has(qsizetype count) const { return position_ + count <= buffer_.size(); }

    Receiver receiver_;
    QByteArray buffer_;
    qsizetype start_ = 0;
    qsizetype position_ = 0;
    qsizetype sinceLastPicture_ = 0;
    qsizetype rereadAllowance_ = 0;
    State state_ = State::Outside;
    bool scanned_ = false;
    QSize size_;
};

} // namespace watchpost
