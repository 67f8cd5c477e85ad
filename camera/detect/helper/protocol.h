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
    std::int32_t side = 0;          ///< Of the square that a picture must fit; 0 if the model cannot be used.
    std::int32_t takesAnyShape = 0; ///< Then a picture may instead fit `longSide` by `shortSide`, either way up.
    std::array<char, 504> refusal{};
};

/// Rows of four bytes a pixel follow: blue, green, red and one that is not used.
struct Request {
    std::int32_t width = 0;
    std::int32_t height = 0;
};

/// In the picture's pixels.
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
