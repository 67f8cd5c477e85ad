// The footage of every station in the window, as one. Cameras go by their titles.
#pragma once

#include "ui/stations.h"

namespace watchpost {

class SiteFootage final : public Footage {
public:
    explicit SiteFootage(Stations& stations) : stations_(stations) {}

    /// A remote station that does not answer keeps its cameras' rows, which then give the reason.
    Async<std::shared_ptr<const Catalogue>> readCatalogue(TimeRange range, qint64 resolution) override;
    Async<std::optional<Catalogue::Event>> findEvent(WallTime from, Direction direction, EventFilter filter) override;
    Async<QImage> thumbnail(QString snapshot, QSize size) override;
    [[nodiscard]] std::shared_ptr<Playback> openPlayback() override;
    Async<Exported> exportRange(ExportRequest request, Progress progress) override;
    Async<> setProtected(ProtectedRange range, bool isProtected) override;

private:
    Stations& stations_;
};

} // namespace watchpost
