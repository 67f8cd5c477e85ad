// What an export changes in the video, and which parts of the picture it then still shows.
#pragma once

#include "camera/model/shapes.h"
#include "camera/model/visit.h"

#include <QRegion>

namespace watchpost {

struct ExportEdits {
    /// What is hidden becomes this many grey blocks along the picture's longer side.
    static constexpr int blocksAcross = 16;

    [[nodiscard]] bool changesVideo() const { return hidesOthers || hasCaption; }
    /// Throws a `BadRequest` for edits that make no sense, or are past a limit.
    void check() const;

    bool hidesOthers = false; ///< Everything is hidden but `visits` and `areas`.
    QStringList visits;       ///< The marks of the visitors' cards.
    Shapes areas;
    bool keepsSound = false; ///< An export that hides has no sound without this.
    bool hasCaption = false; ///< The date, the time and the camera are burnt in.
};

[[nodiscard]] QString captionOf(const QString& camera, WallTime time);

/// The preview and the file both take what they show from here.
struct ShownParts {
    [[nodiscard]] QRegion at(WallTime time, QSize picture) const;

    std::vector<Visit> chosen;
    std::vector<Visit> others;
    Shapes areas;
};

} // namespace watchpost
