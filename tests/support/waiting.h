// Waiting for things in tests, with the event loop running.
#pragma once

#include "core/clock.h"

#include <QByteArray>
#include <QString>

#include <functional>
#include <iosfwd>

/// Lets GoogleTest print them as text.
void PrintTo(const QString& text, std::ostream* out);
void PrintTo(const QByteArray& bytes, std::ostream* out);

namespace watchpost::test {

/// False if it has not come true after far longer than any healthy run needs.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// For a fault that must last a while. Never wait like this for something to happen.
void keepRunningFor(Duration span);

[[nodiscard]] QByteArray readWhole(const QString& path);

} // namespace watchpost::test

#define EXPECT_CONTAINS(text, part)                                                                                    \
    EXPECT_PRED2([](const QString& a, const QString& b) { return a.contains(b); }, text, part)
#define ASSERT_EVENTUALLY(...)                                                                                         \
    ASSERT_TRUE(::watchpost::test::eventually([&]() -> bool { return __VA_ARGS__; })) << #__VA_ARGS__
