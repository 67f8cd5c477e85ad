// The footage of every station in the window, as one. Cameras go by their titles.
#pragma once

#include "ui/stations.h"

namespace watchpost {

class SiteFootage final : public Footage {
public:
    struct NearestEvent {
        std::optional<Catalogue::Event> event;
        QStringList failures; ///< A sentence for each station that could not be searched, and may have a nearer one.
    };

    explicit SiteFootage(Stations& stations) : stations_(stations) {}

    Async<NearestEvent> findEvent(WallTime from, Direction direction, EventFilter filter);

    /// A remote station that does not answer keeps its cameras' rows, which then give the reason.
    Async<std::shared_ptr<const Catalogue>> readCatalogue(TimeRange range, qint64 resolution) override;
    Async<QImage> thumbnail(QString snapshot, QSize size) override;
    [[nodiscard]] std::shared_ptr<Playback> openPlayback() override;
    Async<Exported> exportRange(ExportRequest request, Progress progress) override;
    Async<> setProtected(ProtectedRange range, bool isProtected) override;

private:
    Stations& stations_;
};

} // namespace watchpost
