#include "camera/track/assignment.h"

#include <algorithm>
#include <limits>

namespace watchpost {
namespace {

/// The Hungarian method. Each row is added by the shortest path that displaces other rows and ends at a free column.
/// After the real columns comes a spare column for each row, which stands for leaving that row unpaired.
class Pairing {
public:
    Pairing(const std::vector<std::vector<double>>& costs, double unpaired)
        : costs_(costs), unpaired_(unpaired), realColumns_(costs.front().size()), columnOf_(costs.size()),
          rowOf_(realColumns_ + costs.size()), price_(rowOf_.size()) {}

    void add(std::size_t newRow) {
        std::vector<Path> paths(rowOf_.size());
        std::size_t end = extend(paths, newRow, 0);
        while (rowOf_[end]) {
            const std::size_t displaced = rowOf_[end].value_or(0);
            end = extend(paths, displaced, paths[end].length - costOf(displaced, end));
        }
        for (std::size_t column = 0; column < paths.size(); ++column)
            price_[column] += paths[column].isShortest ? paths[end].length - paths[column].length : 0;
        for (std::optional<std::size_t> column = end; column;) {
            const std::size_t row = paths[*column].fromRow;
            const std::optional<std::size_t> freed = columnOf_[row];
            rowOf_[*column] = row;
            columnOf_[row] = column;
            column = freed;
        }
    }

    [[nodiscard]] std::vector<std::optional<std::size_t>> result() const {
        std::vector<std::optional<std::size_t>> columns = columnOf_;
        std::ranges::replace_if(columns, [this](auto column) { return column >= realColumns_; }, std::nullopt);
        return columns;
    }

private:
    struct Path {
        double length = std::numeric_limits<double>::infinity();
        std::size_t fromRow = 0;
        bool isShortest = false;
    };

    [[nodiscard]] double costOf(std::size_t row, std::size_t column) const {
        return (column < realColumns_ ? costs_[row][column] : unpaired_) + price_[column];
    }

    /// One step of Dijkstra's search. Returns the nearest column that had not been reached.
    std::size_t extend(std::vector<Path>& paths, std::size_t row, double lengthSoFar) const {
        for (std::size_t column = 0; column < paths.size(); ++column) {
            const double length = lengthSoFar + costOf(row, column);
            if (!paths[column].isShortest && length < paths[column].length)
                paths[column] = {length, row};
        }
        const auto nearest = std::ranges::min_element(
            paths, {}, [](const Path& path) { return std::pair(path.isShortest, path.length); });
        nearest->isShortest = true;
        return static_cast<std::size_t>(nearest - paths.begin());
    }

    const std::vector<std::vector<double>>& costs_;
    double unpaired_;
    std::size_t realColumns_;
    std::vector<std::optional<std::size_t>> columnOf_;
    std::vector<std::optional<std::size_t>> rowOf_;
    std::vector<double> price_;
};

} // namespace

std::vector<std::optional<std::size_t>> cheapestPairing(const std::vector<std::vector<double>>& costs,
                                                        double unpaired) {
    if (costs.empty())
        return {};
    Pairing pairing(costs, unpaired);
    for (std::size_t row = 0; row < costs.size(); ++row)
        pairing.add(row);
    return pairing.result();
}

} // namespace watchpost
