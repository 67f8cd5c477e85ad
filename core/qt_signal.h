// Waits for the next emission of a Qt signal. The task resumes on a later turn, never inside the `emit`.
//
//     int result = co_await nextSignal(dialog, &QDialog::finished);
//
// The value is nothing, the signal's one argument, or a tuple of them.
#pragma once

#include "core/wait.h"

#include <QObject>

#include <tuple>

namespace watchpost {

class SenderDestroyed final : public std::runtime_error {
public:
    SenderDestroyed() : std::runtime_error("the sender was destroyed while its signal was awaited") {}
};

template <class... Values>
class [[nodiscard]] SignalWait final : public Wait {
public:
    template <class Sender, class Signal>
    SignalWait(Sender* sender, Signal signal, std::string_view name) : Wait(name) {
        if (!sender)
            throw Misuse("The sender is null. Check that it exists before awaiting its signal.");
        QObject::connect(sender, signal, &receiver_, [this](const Values&... values) {
            if (!values_)
                values_.emplace(values...);
            wake();
        });
        QObject::connect(sender, &QObject::destroyed, &receiver_, [this] {
            senderGone_ = true;
            wake();
        });
    }

    [[nodiscard]] bool await_ready() const { return values_ || senderGone_; }
    auto await_resume() {
        Wait::await_resume();
        if (!values_)
            throw SenderDestroyed();
        if constexpr (sizeof...(Values) == 1)
            return std::get<0>(std::move(*values_));
        else if constexpr (sizeof...(Values) > 1)
            return std::move(*values_);
    }

private:
    std::optional<std::tuple<Values...>> values_;
    bool senderGone_ = false;
    QObject receiver_; // Qt drops queued signals with their receiver, but not on disconnect().
};

namespace detail {

template <class Arguments, std::size_t... Kept>
SignalWait<std::tuple_element_t<Kept, Arguments>...> signalWaitOf(std::index_sequence<Kept...>);

} // namespace detail

/// Listening begins with this call, so the caller may keep the result, start the work that emits, and then await.
template <class Sender, class Owner, class... Arguments>
auto nextSignal(Sender* sender, void (Owner::*signal)(Arguments...), std::string_view name = "a signal") {
    // Signals such as QTimer::timeout end in an empty QPrivateSignal, which no slot receives.
    constexpr std::size_t count = (0 + ... + (std::is_empty_v<Arguments> ? 0 : 1));
    using Awaiter =
        decltype(detail::signalWaitOf<std::tuple<std::decay_t<Arguments>...>>(std::make_index_sequence<count>()));
    return Awaiter(sender, signal, name);
}

} // namespace watchpost
