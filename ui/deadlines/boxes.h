// Turns a lane's spans at one moment into nested boxes.
#pragma once

#include "ui/deadlines/rows.h"

namespace watchpost {

/// A slow camera's deadline is twice its usual wait, so half must still count as calm.
inline constexpr double worryingShare = 0.6;

/// Each box comes before those inside it. Running ones have the tone `usual`, unless they are near their deadline.
[[nodiscard]] std::vector<DeadlineBox> boxesOf(const Lane& lane, TimePoint time, bool everyTask, Tone usual);
/// Whether a deadline or a failure caused it, and not the owner or a quit.
[[nodiscard]] bool isMishap(const Span::Cut& cut);
/// Empty unless the span has a deadline at that time.
[[nodiscard]] std::optional<double> shareUsed(const Span& span, TimePoint time);

} // namespace watchpost
