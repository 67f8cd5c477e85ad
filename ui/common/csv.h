// Text for a cell of a CSV file.
#pragma once

#include <QString>

namespace watchpost {

[[nodiscard]] inline QString csvField(QString text) {
    // A spreadsheet would run a name such as "=cmd" as a formula.
    if (!text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front()))
        text.prepend('\'');
    return '"' + text.replace('"', "\"\"") + '"';
}

} // namespace watchpost
