// Why a camera or an uplink could not be used, in words for the person who has to mend it.
#pragma once

#include "core/clock.h"

#include <QString>

#include <exception>
#include <stdexcept>

namespace watchpost {

class Fault : public std::runtime_error {
public:
    /// The step at which the attempt to use a camera or a server failed.
    enum class Step : std::uint8_t { Address, Name, Connection, Certificate, Login, Path, Codec, Stream, Disk };

    /// The constructor takes any secrets out of the message.
    Fault(Step step, const QString& message);
    [[nodiscard]] Step step() const { return step_; }

private:
    Step step_;
};

/// What the caller has asked for makes no sense. The API answers 400.
class BadRequest final : public Fault {
public:
    explicit BadRequest(const QString& message) : Fault(Step::Address, message) {}
};

/// The station does not have the camera, footage or file that the caller has asked for. The API answers 404.
class NotFound : public Fault {
public:
    explicit NotFound(const QString& message) : Fault(Step::Path, message) {}
};

/// Nothing came back from the other end, not even a refusal.
class Unreachable final : public Fault {
public:
    using Fault::Fault;
};

/// The certificate did not verify. The user may choose to trust its pin.
class UntrustedCertificate final : public Fault {
public:
    UntrustedCertificate(const QString& message, QString certificatePin)
        : Fault(Step::Certificate, message), pin(std::move(certificatePin)) {}
    QString pin;
};

/// The server answered, and said no.
class Refusal : public Fault {
public:
    Refusal(Step step, const QString& message, bool isPermanent, Duration wait = {})
        : Fault(step, message), permanent(isPermanent), retryAfter(wait) {}

    bool permanent;
    Duration retryAfter;
};

/// Returns the error's message, with no secret in it.
[[nodiscard]] QString explain(const std::exception_ptr& error);
/// Explains the error of a request to a server. A timeout reads "no answer for 10 s (pull deadline)".
[[nodiscard]] QString explainRequest(const std::exception_ptr& error);

/// Returns text such as "12 ms", "2.0 s", "5 min" or "3 h".
[[nodiscard]] QString formatDuration(Duration span);

} // namespace watchpost
