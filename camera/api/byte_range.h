// The part of a file that a request's Range header asks for.
#pragma once

#include <QByteArray>
#include <optional>

namespace watchpost {

struct ByteRange {
    /// Returns no value if there is no header, or if RFC 9110 lets a server ignore the header. A range that lies
    /// outside the file has no length.
    static std::optional<ByteRange> of(const QByteArray& header, qint64 size);

    qint64 first = 0;
    qint64 length = 0;
};

} // namespace watchpost
