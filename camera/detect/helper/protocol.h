// What Watchpost and watchpost-detect say to each other, through the helper's standard input and output.
//
// The helper first sends a `Greeting`. Then, for each `Request` and its pixels, it sends a `Reply`.
#pragma once

#include <array>
#include <cstdint>

namespace watchpost::protocol {

inline constexpr int classes = 80;
inline constexpr int longSide = 416;
inline constexpr int shortSide = 256;

struct Greeting {
    std::int32_t side = 0; ///< The side of the square that a picture must fit, or 0 if the model cannot be used.
    /// If this is set, a picture may instead fit `longSide` by `shortSide`, either way up.
    std::int32_t takesAnyShape = 0;
    std::array<char, 504> text{}; ///< The library that runs the model, or why the model cannot be used.
};

/// A request is followed by rows of four bytes a pixel: blue, green, red and an unused byte.
struct Request {
    std::int32_t width = 0;
    std::int32_t height = 0;
};

/// An object that the model has found. Its box is in the picture's pixels.
struct Found {
    std::int32_t label = 0;
    float score = 0;
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;
};

struct Reply {
    std::int32_t count = 0;
    std::array<Found, 100> found{};
};

} // namespace watchpost::protocol
