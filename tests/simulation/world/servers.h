// The simulated web servers: two that keep files as WebDAV does, and the phone, which takes alerts.
#pragma once

#include "camera/net/http.h"
#include "tests/simulation/audit/truth.h"

#include <QJsonObject>

namespace watchpost::simulated {

class World;

class Servers {
public:
    struct File {
        QByteArray bytes;
        audit::Time stored{};
    };
    using Answer = std::function<PlainReply(const PlainRequest&, const std::stop_token&)>;

    explicit Servers(World& world) : world_(world) {}

    /// A server gets a new address each time that it moves.
    [[nodiscard]] static QString urlOf(int server, std::int64_t address = 0);

    PlainReply answer(const PlainRequest& request, const std::stop_token& stop);
    /// The server loses each file that was stored before this time.
    void loseFiles(int server, audit::Time storedBefore);

    std::array<std::map<QString, File>, audit::uplinkCount> files; ///< The key is the path.
    std::vector<QByteArray> posts;                                 ///< What the phone has been sent.
    std::map<QString, Answer> ownAnswers;                          ///< A test may answer for a host itself.
    /// While this flag is set, each server answers at once and as it should, and changes nothing.
    bool isBeingRead = false;

private:
    void meetTrouble(int server, const PlainRequest& request, const std::stop_token& stop);
    PlainReply serve(int server, const PlainRequest& request);
    [[nodiscard]] PlainReply read(int server, const PlainRequest& request) const;
    [[nodiscard]] PlainReply list(int server, const QString& folder) const;
    PlainReply put(int server, const PlainRequest& request);
    PlainReply remove(int server, const QString& path);
    void hearAlert(const QJsonObject& alert);

    World& world_;
};

} // namespace watchpost::simulated
