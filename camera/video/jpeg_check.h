// Finds the JPEG pictures of one camera whose blocks have slid sideways, because bytes were lost or changed on the way.
// FFmpeg decodes most such pictures without a complaint.
#pragma once

#include <QByteArrayView>

namespace watchpost {

class JpegCheck {
public:
    /// Returns false unless the picture's data ends with its last block.
    [[nodiscard]] bool passes(QByteArrayView jpeg);

private:
    /// This number rises with each picture that has bytes left over, and falls with each other one. Some cameras always
    /// send such bytes, which then say nothing.
    int habitOfLeftovers_ = 0;
};

} // namespace watchpost
