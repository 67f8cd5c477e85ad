#include "ui/review/site_footage.h"

#include "camera/base/fault.h"
#include "core/gather.h"
#include "core/thread_pool.h"

#include <QPointer>

namespace watchpost {
namespace {

/// One station's part of a question. The station may leave the window before it has answered.
struct StationPart {
    QString url;
    QStringList cameras;
    std::shared_ptr<Station> remote;
    std::shared_ptr<const Catalogue> catalogue;
    std::map<QString, QString> rows; ///< The titles of the rows, by the camera's name.
};

/// A station that has not answered yet is asked too, so that Review says that its footage is not known.
bool isReviewed(const Context& context) {
    const Permissions& user = context.station.permissions();
    const bool hasCameras = user.hasAllCameras() || !context.station.settings().cameras.empty();
    return user.user.isEmpty() || (context.may(Action::Review) && hasCameras);
}

StationPart partOf(const Context& context) {
    StationPart part{context.url, {}, context.remote};
    for (const CameraSettings& camera : context.station.settings().cameras)
        part.cameras << camera.name;
    return part;
}

/// Marks the range as unknown, since an empty timeline would say that nothing was recorded.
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
            all->names << part.rows.at(name);
        for (const auto& [name, timeline] : part.catalogue->cameras)
            all->cameras[part.rows.at(name)] = timeline;
        for (const ProtectedRange& kept : part.catalogue->protectedRanges)
            all->protectedRanges.push_back({part.rows.at(kept.camera), kept.range, kept.note});
    }
    all->listEvents();
    return all;
}

QString whyNotSearched(const Context& context, const std::exception_ptr& error) {
    return Stations::tr("%1 was not searched: %2.")
        .arg(context.isHome() ? Stations::tr("This station") : context.name, explain(error));
}

/// The call begins only on a later turn, so the station is held until the call has ended.
template <class T>
Async<T> holding(std::shared_ptr<Station> /*station*/, Async<T> call) {
    co_return co_await std::move(call);
}

} // namespace

class SiteFootage::RowPlayback final : public Playback {
public:
    explicit RowPlayback(const SiteFootage& footage) : footage_(footage) {}

    Async<Frame> frameAt(Request request) override {
        const auto [context, camera] = footage_.ownerOf(request.camera);
        const std::shared_ptr<Playback> playback = playbackAt(context.station);
        request.camera = camera;
        co_return co_await playback->frameAt(request);
    }

    Async<QByteArray> soundOf(QString row, WallTime time, Milliseconds length) override {
        const auto [context, camera] = footage_.ownerOf(row);
        const std::shared_ptr<Playback> playback = playbackAt(context.station);
        co_return co_await playback->soundOf(camera, time, length);
    }

private:
    std::shared_ptr<Playback> playbackAt(Station& station) {
        if (station_ != &station) {
            station_ = &station;
            playback_ = station.openPlayback();
        }
        return playback_;
    }

    const SiteFootage& footage_;
    QPointer<Station> station_;
    std::shared_ptr<Playback> playback_;
};

QString SiteFootage::rowOf(const Context& station, const QString& camera) {
    const Owner owner{station.url, camera};
    QString row = station.titleOf(camera);
    for (int number = 2; owners_.contains(row) && owners_.at(row) != owner; ++number)
        row = QString("%1 (%2)").arg(station.titleOf(camera), QString::number(number));
    owners_[row] = owner;
    return row;
}

std::pair<Context&, QString> SiteFootage::ownerOf(const QString& row) const {
    const auto owner = owners_.find(row);
    Context* context = owner != owners_.end() ? stations_.withUrl(owner->second.stationUrl) : nullptr;
    if (!context)
        throw Fault(Fault::Step::Path, "this camera's station is not in the window");
    return {*context, owner->second.camera};
}

Async<std::shared_ptr<const Catalogue>> SiteFootage::readCatalogue(TimeRange range, qint64 resolution) {
    std::vector<StationPart> parts;
    std::vector<Task<std::shared_ptr<const Catalogue>>> reads;
    for (const auto& context : stations_.all()) {
        if (!isReviewed(*context))
            continue;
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
    std::erase_if(parts, [this](const StationPart& part) { return !stations_.withUrl(part.url); });
    bool renamed = false;
    for (StationPart& part : parts) {
        QStringList names = part.catalogue->names;
        for (const ProtectedRange& kept : part.catalogue->protectedRanges)
            names << kept.camera;
        for (const QString& name : std::as_const(names)) {
            part.rows[name] = rowOf(*stations_.withUrl(part.url), name);
            renamed |= part.rows[name] != name;
        }
    }
    if (parts.size() == 1 && !renamed)
        co_return parts.front().catalogue;
    co_return co_await timeout(stations_.home().station.budgets[Limit::Disk],
                               onPool("the timelines", std::bind_front(&joinCatalogues, parts)));
}

Async<SiteFootage::NearestEvent> SiteFootage::findEvent(WallTime from, Direction direction, EventFilter filter) {
    const std::optional<Owner> only = filter.camera.isEmpty() ? std::nullopt : std::optional(owners_[filter.camera]);
    filter.camera = only.value_or(Owner()).camera;
    QStringList urls;
    std::vector<Task<std::optional<Catalogue::Event>>> searches;
    for (const auto& context : stations_.all()) {
        if ((only && context->url != only->stationUrl) || !isReviewed(*context))
            continue;
        urls << context->url;
        searches.push_back(spawn(context->titleOf("the index"),
                                 holding(context->remote, context->station.findEvent(from, direction, filter, {}))));
    }
    const auto results = co_await gatherResults(searches);
    const auto distanceOf = [from](const Catalogue::Event& event) { return std::abs(event.segment.start - from); };
    NearestEvent nearest;
    for (qsizetype i = 0; i < urls.size(); ++i) {
        const Context* context = stations_.withUrl(urls[i]);
        if (!context)
            continue;
        if (!results[i].ok()) {
            nearest.failures << whyNotSearched(*context, results[i].error());
        } else if (const auto event = results[i].value();
                   event && (!nearest.event || distanceOf(*event) < distanceOf(*nearest.event))) {
            nearest.event = event;
            nearest.event->camera = rowOf(*context, event->camera);
        }
    }
    co_return nearest;
}

Async<SiteFootage::Happenings> SiteFootage::readHappenings(TimeRange range) {
    QStringList urls;
    std::vector<Task<std::vector<Card>>> reads;
    for (const auto& context : stations_.all()) {
        if (!isReviewed(*context))
            continue;
        urls << context->url;
        reads.push_back(
            spawn(context->titleOf("the index"), holding(context->remote, context->station.readCards(range, {}))));
    }
    const auto results = co_await gatherResults(reads);
    Happenings found;
    for (qsizetype i = 0; i < urls.size(); ++i) {
        const Context* context = stations_.withUrl(urls[i]);
        if (!context)
            continue;
        if (!results[i].ok() && context->isHome())
            std::rethrow_exception(results[i].error());
        if (!results[i].ok()) {
            found.remarks << Stations::tr("What has happened at %1 is not known: %2.")
                                 .arg(context->name, explain(results[i].error()));
            continue;
        }
        for (Card card : results[i].value()) {
            card.camera = rowOf(*context, card.camera);
            found.cards.push_back(std::move(card));
        }
    }
    sortCards(found.cards);
    co_return found;
}

std::optional<Async<std::vector<Card>>> SiteFootage::searchAt(Context& context, const Search& question) const {
    const auto nameHere = [&](const QString& row) {
        const auto owner = owners_.find(row);
        return owner != owners_.end() && owner->second.stationUrl == context.url ? owner->second.camera : QString();
    };
    QStringList cameras;
    std::ranges::transform(question.rows, std::back_inserter(cameras), nameHere);
    cameras.removeAll(QString());
    if (!isReviewed(context) || (cameras.isEmpty() && !question.rows.isEmpty()))
        return std::nullopt;
    if (!question.like)
        return context.station.searchVisits(question.range, question.label, question.colours.upper,
                                            question.colours.lower, cameras);
    VisitExample example = VisitExample::of(*question.like);
    example.camera = nameHere(example.camera);
    return context.station.findSimilar(example, question.range, cameras);
}

Async<SiteFootage::Matches> SiteFootage::search(Search question) {
    QStringList urls;
    std::vector<Task<std::vector<Card>>> searches;
    for (const auto& context : stations_.all()) {
        if (auto call = searchAt(*context, question)) {
            urls << context->url;
            searches.push_back(spawn(context->titleOf("the search"), holding(context->remote, std::move(*call))));
        }
    }
    const auto results = co_await gatherResults(searches);
    Matches found;
    for (qsizetype i = 0; i < urls.size(); ++i) {
        const Context* context = stations_.withUrl(urls[i]);
        if (context && !results[i].ok())
            found.remarks << whyNotSearched(*context, results[i].error());
        if (!context || !results[i].ok())
            continue;
        for (Card card : results[i].value()) {
            card.camera = rowOf(*context, card.camera);
            found.cards.push_back(std::move(card));
        }
        if (std::ssize(results[i].value()) >= search::cardsInPage)
            found.olderBefore = std::max(found.olderBefore.value_or(0), found.cards.back().range.from);
    }
    // What one station has from before the end of another's page waits for the next page, which keeps the order.
    std::erase_if(found.cards, [&](const Card& card) { return card.range.from < found.olderBefore; });
    search::rank(found.cards);
    co_return found;
}

Async<> SiteFootage::setSeen(std::vector<Card> cards, bool seen) {
    constexpr qsizetype marksAtOnce = 1000;
    std::map<QString, QStringList> marksByRow;
    for (const Card& card : cards)
        marksByRow[card.camera] << card.mark;
    for (const auto& [row, marks] : marksByRow) {
        for (qsizetype first = 0; first < marks.size(); first += marksAtOnce) {
            const auto [context, camera] = ownerOf(row);
            co_await holding(context.remote, context.station.setSeen(camera, marks.mid(first, marksAtOnce), seen));
        }
    }
}

Async<std::vector<Visit>> SiteFootage::readVisits(QString row, TimeRange range) {
    const auto [context, camera] = ownerOf(row);
    co_return co_await holding(context.remote, context.station.readVisits(range, QStringList(camera)));
}

Async<QImage> SiteFootage::thumbnail(QString row, QString snapshot, QSize size, QRectF part) {
    const Context& context = ownerOf(row).first;
    co_return co_await holding(context.remote, context.station.thumbnail(snapshot, size, part));
}

bool SiteFootage::allows(Action action, const QString& row) const {
    const auto owner = owners_.find(row);
    const Context* context = owner != owners_.end() ? stations_.withUrl(owner->second.stationUrl) : nullptr;
    return context && context->may(action);
}

std::shared_ptr<Playback> SiteFootage::openPlayback() const { return std::make_shared<RowPlayback>(*this); }

Async<Exported> SiteFootage::exportRange(ExportRequest request, Progress progress) {
    const auto [context, camera] = ownerOf(request.camera);
    request.camera = camera;
    co_return co_await holding(context.remote, context.station.exportRange(request, progress));
}

Async<> SiteFootage::setProtected(ProtectedRange range, bool isProtected) {
    const auto [context, camera] = ownerOf(range.camera);
    range.camera = camera;
    co_await holding(context.remote, context.station.setProtected(range, isProtected));
}

} // namespace watchpost
