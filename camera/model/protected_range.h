// Footage that no retention rule may delete.
#pragma once

#include "camera/base/wall_clock.h"

namespace watchpost {

struct ProtectedRange {
    static constexpr std::size_t most = 1000;
    static constexpr int longestNote = 500;

    QString camera; ///< The camera's id in the data folder, and its name in a window.
    TimeRange range;
    QString note;

    bool operator==(const ProtectedRange&) const = default;
};

} // namespace watchpost
