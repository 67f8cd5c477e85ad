#include "ui/review/site_footage.h"

#include "camera/base/fault.h"
#include "core/gather.h"
#include "core/thread_pool.h"

namespace watchpost {
namespace {

/// One station's part of a question. The station may leave the window before it has answered.
struct StationPart {
    QString prefix; ///< Of its titles.
    QStringList cameras;
    std::shared_ptr<Station> remote;
    std::shared_ptr<const Catalogue> catalogue;
};

StationPart partOf(const Context& context) {
    StationPart part{context.prefix(), {}, context.remote};
    for (const CameraSettings& camera : context.station.settings().cameras)
        part.cameras << camera.name;
    return part;
}

/// A snapshot's path gets the prefix too, so that its thumbnail is asked of the right station.
void addPrefix(Catalogue::Segment& motion, const QString& prefix) {
    if (!motion.text.isEmpty())
        motion.text.prepend(prefix);
}

/// An empty timeline would say that nothing was recorded.
std::shared_ptr<const Catalogue> unknownCatalogue(const QStringList& cameras, TimeRange range, const QString& reason) {
    Catalogue catalogue{cameras};
    for (const QString& camera : cameras)
        catalogue.cameras[camera].outages.push_back(
            {range.from, std::clamp(wallTimeNow(), range.from, range.to), "Not known, since " + reason});
    return std::make_shared<const Catalogue>(std::move(catalogue));
}

std::shared_ptr<const Catalogue> joinCatalogues(const std::vector<StationPart>& parts) {
    const auto all = std::make_shared<Catalogue>();
    for (const StationPart& part : parts) {
        for (const QString& name : part.catalogue->names)
            all->names << part.prefix + name;

        for (const auto& [name, timeline] : part.catalogue->cameras) {
            for (Catalogue::Segment& motion : (all->cameras[part.prefix + name] = timeline).motions)
                addPrefix(motion, part.prefix);
        }
        for (const ProtectedRange& kept : part.catalogue->protectedRanges)
            all->protectedRanges.emplace_back(kept).camera.prepend(part.prefix);
    }
    all->listEvents();
    return all;
}

/// The call begins only on a later turn, so the station is held until it has ended.
template <class T>
Async<T> holding(std::shared_ptr<Station> /*station*/, Async<T> call) {
    co_return co_await std::move(call);
}

class SitePlayback final : public Playback {
public:
    explicit SitePlayback(Stations& stations) : stations_(stations) {}

    Async<Frame> frameAt(Request request) override {
        const std::shared_ptr<Playback> playback = playbackOf(request.camera);
        co_return co_await playback->frameAt(request);
    }

    Async<QByteArray> soundOf(QString camera, TimeRange range) override {
        const std::shared_ptr<Playback> playback = playbackOf(camera);
        co_return co_await playback->soundOf(camera, range);
    }

private:
    /// It turns the title into the camera's own name.
    std::shared_ptr<Playback> playbackOf(QString& title) {
        const auto [context, camera] = stations_.locate(title);
        title = camera;
        if (station_ != &context.station) {
            station_ = &context.station;
            playback_ = station_->openPlayback();
        }
        return playback_;
    }

    Stations& stations_;
    Station* station_ = nullptr;
    std::shared_ptr<Playback> playback_;
};

} // namespace

Async<std::shared_ptr<const Catalogue>> SiteFootage::readCatalogue(TimeRange range, qint64 resolution) {
    if (stations_.all().size() == 1)
        co_return co_await stations_.home().station.readCatalogue(range, resolution);
    Budget& joining = stations_.home().station.budgets[Limit::Disk];
    std::vector<StationPart> parts;
    std::vector<Task<std::shared_ptr<const Catalogue>>> reads;
    for (const auto& context : stations_.all()) {
        parts.push_back(partOf(*context));
        reads.push_back(spawn(context->titleOf("the index"),
                              holding(context->remote, context->station.readCatalogue(range, resolution))));
    }
    const auto results = co_await gatherResults(reads);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i].catalogue = results[i].ok() || !parts[i].remote
                                 ? results[i].value()
                                 : unknownCatalogue(parts[i].cameras, range, explain(results[i].error()));
        parts[i].remote.reset();
    }
    co_return co_await timeout(joining, onPool("the timelines", std::bind_front(&joinCatalogues, parts)));
}

Async<SiteFootage::NearestEvent> SiteFootage::findEvent(WallTime from, Direction direction, EventFilter filter) {
    const auto [only, camera] = stations_.locate(filter.camera);
    filter.camera = camera;
    QStringList prefixes;
    QStringList names;
    std::vector<Task<std::optional<Catalogue::Event>>> searches;
    for (const auto& context : stations_.all()) {
        if (!camera.isEmpty() && context.get() != &only)
            continue;
        prefixes << context->prefix();
        names << (context->isHome() ? Stations::tr("This station") : context->name);
        searches.push_back(spawn(context->titleOf("the index"),
                                 holding(context->remote, context->station.findEvent(from, direction, filter))));
    }
    const auto results = co_await gatherResults(searches);
    const auto distanceOf = [from](const Catalogue::Event& event) { return std::abs(event.segment.start - from); };
    NearestEvent nearest;
    for (qsizetype i = 0; i < names.size(); ++i) {
        if (!results[i].ok()) {
            nearest.failures << Stations::tr("%1 was not searched: %2.").arg(names[i], explain(results[i].error()));
        } else if (const auto event = results[i].value();
                   event && (!nearest.event || distanceOf(*event) < distanceOf(*nearest.event))) {
            nearest.event = event;
            nearest.event->camera.prepend(prefixes[i]);
            addPrefix(nearest.event->segment, prefixes[i]);
        }
    }
    co_return nearest;
}

Async<QImage> SiteFootage::thumbnail(QString snapshot, QSize size) {
    const auto [context, path] = stations_.locate(snapshot);
    return holding(context.remote, context.station.thumbnail(path, size));
}

std::shared_ptr<Playback> SiteFootage::openPlayback() { return std::make_shared<SitePlayback>(stations_); }

Async<Exported> SiteFootage::exportRange(ExportRequest request, Progress progress) {
    const auto [context, camera] = stations_.locate(request.camera);
    request.camera = camera;
    return holding(context.remote, context.station.exportRange(std::move(request), std::move(progress)));
}

Async<> SiteFootage::setProtected(ProtectedRange range, bool isProtected) {
    const auto [context, camera] = stations_.locate(range.camera);
    range.camera = camera;
    return holding(context.remote, context.station.setProtected(std::move(range), isProtected));
}

} // namespace watchpost
