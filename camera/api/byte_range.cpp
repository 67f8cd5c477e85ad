#include "camera/api/byte_range.h"

#include <QRegularExpression>

namespace watchpost {

std::optional<ByteRange> ByteRange::of(const QByteArray& header, qint64 size) {
    static const QRegularExpression form(R"(^bytes=(?=.*\d)(\d{0,18})-(\d{0,18})$)");
    const QRegularExpressionMatch match = form.match(QString::fromLatin1(header).trimmed());
    if (!match.hasMatch())
        return std::nullopt;
    const qint64 first = match.captured(1).toLongLong();
    const qint64 last = match.captured(2).isEmpty() ? std::max(size, first) : match.captured(2).toLongLong();
    if (match.captured(1).isEmpty())
        return ByteRange{std::max<qint64>(size - last, 0), std::min(last, size)};
    if (last < first)
        return std::nullopt;
    return ByteRange{first, std::max<qint64>(std::min(last + 1, size) - first, 0)};
}

} // namespace watchpost
