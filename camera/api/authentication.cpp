#include "camera/api/authentication.h"

#include <QCryptographicHash>

#include <openssl/crypto.h>

namespace watchpost {
namespace {

bool isPassword(const QByteArray& given, const QString& password) {
    const QByteArray ours = QCryptographicHash::hash(password.toUtf8(), QCryptographicHash::Sha256);
    const QByteArray theirs = QCryptographicHash::hash(given, QCryptographicHash::Sha256);
    return CRYPTO_memcmp(ours.constData(), theirs.constData(), ours.size()) == 0 && !password.isEmpty();
}

} // namespace

std::optional<Rights> rightsOf(const QByteArray& authorization, const ApiSettings& api) {
    const qsizetype space = authorization.indexOf(' ');
    const QByteArray scheme = authorization.left(space).toLower();
    QByteArray given = authorization.mid(space + 1).trimmed();
    if (scheme == "basic") {
        given = QByteArray::fromBase64(given);
        given.remove(0, given.indexOf(':') + 1);
    } else if (scheme != "bearer") {
        return std::nullopt;
    }
    const bool changes = isPassword(given, api.password);
    const bool reads = isPassword(given, api.readOnlyPassword);
    if (changes)
        return Rights::Change;
    return reads ? std::optional(Rights::Read) : std::nullopt;
}

std::optional<TimePoint> GuessThrottle::turnOf(const QString& peer, bool wrong, TimePoint now) {
    constexpr std::size_t mostPeers = 256; // Any further peers share one turn.
    std::erase_if(nextTurn_, [now](const auto& entry) { return entry.second <= now; });
    const QString key = nextTurn_.size() < mostPeers || nextTurn_.contains(peer) ? peer : QString();
    const TimePoint turn = nextTurn_.contains(key) ? nextTurn_[key] : now;
    if (turn - now > longestWait)
        return std::nullopt;
    return wrong ? nextTurn_[key] = turn + penalty : turn;
}

void GuessThrottle::noteAnswered(const QByteArray& wrongAuthorization) {
    constexpr std::size_t mostRemembered = 256;
    if (!isKnownToBeWrong(wrongAuthorization))
        answered_.push_back(QCryptographicHash::hash(wrongAuthorization, QCryptographicHash::Sha256));
    if (answered_.size() > mostRemembered)
        answered_.pop_front();
}

bool GuessThrottle::isKnownToBeWrong(const QByteArray& authorization) const {
    return std::ranges::count(answered_, QCryptographicHash::hash(authorization, QCryptographicHash::Sha256)) > 0;
}

} // namespace watchpost
