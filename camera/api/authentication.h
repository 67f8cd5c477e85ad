// Who a request is from, and how long a peer that guesses passwords must wait.
#pragma once

#include "camera/settings/masking.h"
#include <deque>

namespace watchpost {

/// Checks an Authorization header, Bearer or Basic. The time that this takes tells nothing of the passwords.
[[nodiscard]] std::optional<Rights> rightsOf(const QByteArray& authorization, const ApiSettings& api);

/// Each wrong password puts off all of that peer's next answers, so guessing in parallel is no faster.
class GuessThrottle {
public:
    static constexpr Duration penalty = 500ms;
    static constexpr Duration longestWait = 10s;

    /// Returns when this request may be answered, or no value if that is too far off; the request's password must then
    /// not be looked at.
    std::optional<TimePoint> turnOf(const QString& peer, bool wrong, TimePoint now);

    /// A wrong password that has had its answer is no guess when it comes again, so it puts off nobody.
    void noteAnswered(const QByteArray& wrongAuthorization);
    [[nodiscard]] bool isKnownToBeWrong(const QByteArray& authorization) const;

private:
    std::map<QString, TimePoint> nextTurn_;
    std::deque<QByteArray> answered_; ///< The hashes of the wrong passwords that were answered, the newest last.
};

} // namespace watchpost
