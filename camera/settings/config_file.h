// Reads and writes the settings as a TOML file. These calls block.
#pragma once

#include "camera/settings/validation.h"

#include <stdexcept>

namespace watchpost {

inline constexpr int configVersion = 1;

/// The message reads "file:line: cause".
class ConfigError final : public std::runtime_error {
public:
    explicit ConfigError(const QString& message) : std::runtime_error(message.toStdString()) {}
};

/// A report needs no password, so the environment variables that hold passwords need not be set for a report.
enum class Secrets : std::uint8_t { Needed, NotNeeded };

[[nodiscard]] Settings parseConfig(const QByteArray& text, const QString& path, Secrets secrets = Secrets::Needed);
[[nodiscard]] QByteArray readConfigText(const QString& path);
[[nodiscard]] Settings loadConfig(const QString& path);

[[nodiscard]] QByteArray formatConfig(const Settings& settings);
/// Replaces the file atomically, with mode 0600. A file that does not parse is left alone. A file with comments is
/// first copied to `<path>.bak`, without its secrets.
void saveConfig(const Settings& settings, const QString& path);

} // namespace watchpost
