// Where in the picture something has moved during an event, coarsely enough to be stored with it.
#pragma once

#include <QRectF>
#include <QString>

#include <bitset>

namespace watchpost {

class MotionGrid {
public:
    static constexpr int columns = 16;
    static constexpr int rows = 12;

    /// Returns the cells that a box touches. The box is in fractions of the picture.
    static MotionGrid of(const QRectF& box);
    /// The text has a bit for each cell, by rows, in hexadecimal. Any other text gives an empty grid.
    static MotionGrid fromText(const QString& text);
    [[nodiscard]] QString toText() const;

    void add(const MotionGrid& other) { cells_ |= other.cells_; }
    [[nodiscard]] bool meets(const MotionGrid& other) const { return (cells_ & other.cells_).any(); }
    [[nodiscard]] bool empty() const { return cells_.none(); }
    bool operator==(const MotionGrid&) const = default;

private:
    std::bitset<std::size_t{columns} * rows> cells_;
};

} // namespace watchpost
