#include "camera/alert/chat_text.h"

#include <QRegularExpression>

namespace watchpost {

QString withoutMentions(QString text) {
    const QString gap = QChar(0x200B); // A space of no width.
    return text.replace('@', '@' + gap).replace("://", ':' + gap + "//");
}

QString forDiscord(const QString& text) {
    static const QRegularExpression mark(R"(([\\*_~`|<>#\[\]]))");
    return withoutMentions(text.simplified()).replace(mark, R"(\\1)");
}

QString forSlack(const QString& text) {
    static const QRegularExpression looseUnderscore(R"((?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}]))");
    QString plain = withoutMentions(text.simplified()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    return plain.replace('*', "∗")
        .replace('~', "∼")
        .replace('`', "‘")
        .replace("](", "] (")
        .replace(looseUnderscore, "＿");
}

} // namespace watchpost
