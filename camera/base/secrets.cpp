#include "camera/base/secrets.h"

#include <QRegularExpression>
#include <QStringList>
#include <QUrl>

#include <mutex>

namespace watchpost {
namespace {

// Blanking every "1" or "ab" would garble each message, and show the secret by its holes.
constexpr qsizetype shortestSecret = 3;
constexpr qsizetype mostSecrets = 4096;

struct Known {
    std::mutex mutex;
    QStringList longestFirst;
};

Known& known() {
    static auto* const secrets = new Known; // The list is never freed, since an abandoned thread may still log at exit.
    return *secrets;
}

} // namespace

void rememberSecret(const QString& secret) {
    if (secret.size() < shortestSecret)
        return;
    const std::scoped_lock lock(known().mutex);
    QStringList& list = known().longestFirst;
    for (const QString& form : {secret, QString::fromLatin1(QUrl::toPercentEncoding(secret))}) {
        if (!list.contains(form) && list.size() < mostSecrets)
            list.append(form);
    }
    std::sort(list.begin(), list.end(), [](const QString& a, const QString& b) { return a.size() > b.size(); });
}

QString redact(QString text) {
    static const QRegularExpression url(R"((\b[a-z][a-z0-9+]*://)(?:\S*@)?([^\s/?#]*)\S*)",
                                        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression labelled(R"(((?:pass(?:word|wd)?|pwd|pw|token|secret|auth)=)[^\s&;]+)",
                                             QRegularExpression::CaseInsensitiveOption);
    {
        const std::scoped_lock lock(known().mutex);
        for (const QString& secret : std::as_const(known().longestFirst))
            text.replace(secret, "***");
    }
    return text.replace(url, R"(\1\2)").replace(labelled, R"(\1***)");
}

} // namespace watchpost
