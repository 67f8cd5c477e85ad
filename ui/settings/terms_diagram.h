// Draws for how long each kind of footage is kept, and says from the cameras' real rates whether that fits.
#pragma once

#include "camera/contract/station.h"
#include "ui/common/widgets.h"

#include <QWidget>

namespace watchpost {

class TermsDiagram final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(TermsDiagram)
public:
    explicit TermsDiagram(Station& station);

    /// Returns why the cameras yield no footage of this tier, or an empty text if they do.
    [[nodiscard]] QString whyNotKept(Tier tier) const;
    void show(const StorageSettings& storage);

private:
    void paintEvent(QPaintEvent* event) override;
    Async<> loadRates();
    [[nodiscard]] QString verdict() const;
    /// Returns the term that all cameras have, or else the station's.
    [[nodiscard]] Term termOf(Tier tier) const;

    Station& station_;
    RetentionRules rules_;
    StorageRates rates_;
    Job job_;
};

} // namespace watchpost
