// Exports the visits that were ticked in a search, by default with everything else hidden.
#pragma once

#include "ui/review/range_dialogs.h"

namespace watchpost {

class ExportPreview;

class VisitorExportDialog final : public WorkDialog {
public:
    /// The cards must be oldest first.
    VisitorExportDialog(SiteFootage& footage, Preferences& preferences, const std::vector<Card>& cards,
                        QWidget* parent);

private:
    Async<> work() override;

    std::vector<ExportPreview*> previews_;
    QCheckBox* hide_;
    QCheckBox* sound_;
    QCheckBox* caption_;
    ExportFolder* folder_;
};

} // namespace watchpost
