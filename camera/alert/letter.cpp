#include "camera/alert/letter.h"

namespace watchpost {

QByteArrayList encodedWords(const QString& text) {
    constexpr qsizetype mostBytes = 42;
    const QByteArray bytes = text.simplified().toUtf8();
    if (!bytes.contains("=?") && bytes.size() < 900 &&
        std::ranges::all_of(bytes, [](char one) { return one >= ' ' && one <= '~'; }))
        return {bytes};
    QByteArrayList words;
    for (qsizetype from = 0, to = 0; from < bytes.size(); from = to) {
        to = std::min(from + mostBytes, bytes.size());
        while (to < bytes.size() && (bytes[to] & 0xC0) == 0x80)
            --to;
        words << "=?UTF-8?B?" + bytes.sliced(from, to - from).toBase64() + "?=";
    }
    return words;
}

} // namespace watchpost
