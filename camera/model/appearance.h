// How a visitor looks: the colours in words, and a histogram by which similar visitors are found.
#pragma once

#include "camera/base/fields.h"

#include <QJsonObject>

#include <array>
#include <optional>

namespace watchpost {

enum class Colour : std::uint8_t { Black, Grey, White, Red, Orange, Yellow, Green, Blue, Purple, Pink, Brown };
WATCHPOST_WORDS(Colour, black, grey, white, red, orange, yellow, green, blue, purple, pink, brown);

[[nodiscard]] inline QString nameOf(Colour colour) { return wordsOf<Colour>().at(static_cast<int>(colour)); }

/// A person has `upper` and `lower`, and a vehicle has `body`. Under infrared there are none.
struct Colours {
    bool operator==(const Colours&) const = default;
    [[nodiscard]] bool isEmpty() const { return *this == Colours(); }
    /// The public form, which leaves out what is not known.
    [[nodiscard]] QJsonObject toJson() const;

    std::optional<Colour> upper;
    std::optional<Colour> lower;
    std::optional<Colour> body;
};

/// The sum of what any number of sightings have shown of one visitor.
struct Appearance {
    static constexpr std::size_t bands = 4;
    static constexpr std::size_t binsInBand = 25;
    static constexpr std::size_t colourCount = 11;
    using Votes = std::array<float, colourCount>;

    Appearance& operator+=(const Appearance& other);
    [[nodiscard]] Colours colours(const QString& label) const;
    /// The histogram as it is stored and compared, with a byte for each bin. It is empty if nothing was seen.
    [[nodiscard]] QByteArray signature() const;

    /// For each band from the top down, how much of it had each lightness and hue, with the scene's light taken out.
    std::array<float, bands * binsInBand> histogram{};
    Votes upper{}; ///< For each `Colour`, how much of the upper clothing had it, in the frames that had colour.
    Votes lower{};
    Votes whole{};
    int looksInColour = 0;
    int looksWithoutColour = 0;
};

/// Compares two signatures. The result is 1 for the same looks, and 0 for nothing in common.
[[nodiscard]] double likenessOf(QByteArrayView one, QByteArrayView other);

} // namespace watchpost
