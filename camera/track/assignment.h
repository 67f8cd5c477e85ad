// Pairs rows with columns at the least total cost.
#pragma once

#include <optional>
#include <vector>

namespace watchpost {

/// Gives each row its column, or none. All rows are equally long, and leaving a row unpaired costs `unpaired`.
[[nodiscard]] std::vector<std::optional<std::size_t>> cheapestPairing(const std::vector<std::vector<double>>& costs,
                                                                      double unpaired);

} // namespace watchpost
