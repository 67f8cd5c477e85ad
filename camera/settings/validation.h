// The rules that settings must keep, whether they come from the file, a dialog or the API.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

struct Mistake {
    QString place; ///< The key's path in the file, such as "camera[2].url".
    QString cause;
};

/// Returns the first mistake, in the order of the keys.
[[nodiscard]] std::optional<Mistake> findMistake(const Settings& settings);
/// Returns why a file with these settings would be refused, or an empty text. Settings that the file does not hold are
/// not checked.
[[nodiscard]] QString mistakeIn(const Settings& settings);

/// Returns the unit of the key's value in the file, in milliseconds.
[[nodiscard]] inline double unitOf(const Key& key) { return std::string_view(key.name).ends_with("_ms") ? 1 : 1000; }
[[nodiscard]] QString notInRange(const Key& key);
[[nodiscard]] QString notShapes(const Key& key);
[[nodiscard]] QString notPoints(const Key& key);
[[nodiscard]] Key keyOf(const LimitInfo& limit);
/// Returns the settings without the cameras and uplinks of the demo and the command line.
[[nodiscard]] Settings partOfTheFile(Settings settings);

} // namespace watchpost
