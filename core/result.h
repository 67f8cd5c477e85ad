// How something ended: with a value, or with what it threw.
#pragma once

#include "core/errors.h"

#include <type_traits>
#include <variant>

namespace watchpost {

template <class T = void>
class [[nodiscard]] Result {
public:
    using Stored = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

    Result() = default;
    explicit Result(Stored value) : value_(std::move(value)) {}
    static Result failure(std::exception_ptr error) {
        Result result;
        result.error_ = std::move(error);
        return result;
    }

    [[nodiscard]] bool ok() const { return !error_; }
    [[nodiscard]] bool cancelled() const { return isCancellation(error_); }
    [[nodiscard]] const std::exception_ptr& error() const { return error_; }

    /// Returns the error if it is an `E`, and otherwise nothing.
    template <class E>
    [[nodiscard]] std::optional<E> errorAs() const {
        try {
            rethrow();
        } catch (const E& error) {
            return error;
        } catch (...) {
            return std::nullopt;
        }
        return std::nullopt;
    }

    /// Returns the value, or throws the error.
    T value() const& { return Result(*this).value(); }
    T value() && {
        rethrow();
        if constexpr (!std::is_void_v<T>)
            return std::move(value_).value();
    }

private:
    void rethrow() const {
        if (error_)
            std::rethrow_exception(error_);
    }

    std::optional<Stored> value_;
    std::exception_ptr error_;
};

} // namespace watchpost
