// What the runtime throws.
#pragma once

#include "core/cancellation.h"

#include <exception>
#include <stdexcept>

namespace watchpost {

/// Unwinds a cancelled task. `Cancelled` is not a `std::exception`, so a broad catch cannot hide it.
class Cancelled final {
public:
    explicit Cancelled(std::shared_ptr<const Cancellation> request) : request_(std::move(request)) {}
    [[nodiscard]] const Cancellation& request() const { return *request_; }

private:
    std::shared_ptr<const Cancellation> request_;
};

/// A scope throws this error when its own deadline has cancelled its body.
class TimeoutError final : public std::runtime_error {
public:
    TimeoutError(const std::string& scope, Duration budget, Cause cause = Cause::Deadline, std::uint64_t requestId = 0);
    [[nodiscard]] const std::string& scope() const { return scope_; }
    [[nodiscard]] Duration budget() const { return budget_; }
    /// The cause is `Deadline`, unless `Timeout::expireNow` cut the scope short.
    [[nodiscard]] Cause cause() const { return cause_; }
    /// Returns the `Cancellation::id` that observers saw for the scope's request, or 0 if the body never started.
    [[nodiscard]] std::uint64_t requestId() const { return requestId_; }

private:
    std::string scope_;
    Duration budget_;
    Cause cause_;
    std::uint64_t requestId_;
};

/// Every error of a task group, in the order they happened.
class GroupError final : public std::runtime_error {
public:
    explicit GroupError(std::vector<std::exception_ptr> errors);
    [[nodiscard]] const std::vector<std::exception_ptr>& errors() const { return errors_; }

private:
    std::vector<std::exception_ptr> errors_;
};

/// The runtime was used wrongly; the message says what to do instead.
class Misuse final : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

[[nodiscard]] bool isCancellation(const std::exception_ptr& error);
/// Returns the error's message, whatever type was thrown.
[[nodiscard]] std::string describe(const std::exception_ptr& error);

} // namespace watchpost
