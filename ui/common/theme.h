// The colours and icons of both themes.
#pragma once

#include <QColor>
#include <QIcon>

namespace watchpost {

struct Theme {
    QColor window;
    QColor panel;
    QColor raised;
    QColor line;
    QColor text;
    QColor quiet;
    QColor accent;
    QColor warning;
    QColor danger;
};

enum class ThemeKind : std::uint8_t { Dark, Light };

[[nodiscard]] const Theme& themeOf(ThemeKind kind);
/// Returns the theme that the application's palette was made from.
[[nodiscard]] const Theme& theme();
void applyTheme(ThemeKind kind);

/// Returns an icon from resources/icons. The icon takes the colour of the text in either theme.
[[nodiscard]] QIcon icon(const QString& name);
[[nodiscard]] QColor faded(QColor colour, double opacity);

} // namespace watchpost
