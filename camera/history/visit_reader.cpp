#include "camera/history/visit_reader.h"

#include "camera/contract/wire_forms.h"
#include "camera/history/camera_names.h"
#include "camera/storage/ledger_reader.h"

namespace watchpost {
namespace {

QStringList idsOf(const QStringList& cameras, const Settings& settings) {
    QStringList ids;
    for (const QString& name : cameras)
        ids << idOfShown(name, settings);
    return ids;
}

/// The demo's visits are left out once it has ended, and must not take the room of others in a page.
QStringList idsToSearch(LedgerReader& ledger, const QStringList& cameras, const Settings& settings) {
    if (!cameras.isEmpty())
        return idsOf(cameras, settings);
    const QStringList all = ledger.cameras();
    const bool hasHidden =
        std::ranges::any_of(all, [&](const QString& id) { return shownName(id, settings).isEmpty(); });
    return hasHidden ? shownIds(all, settings) : QStringList();
}

std::vector<Visit> visitsOf(const std::vector<StoredVisit>& rows, const Settings& settings) {
    std::vector<Visit> visits;
    for (const StoredVisit& stored : rows) {
        auto visit = wire::Decoder().as<Visit>(wire::fromText(stored.json.toUtf8()));
        visit.camera = shownName(stored.camera, settings);
        if (const CameraSettings* camera = settings.cameraWithId(stored.camera)) {
            for (Visit::Passage& passage : visit.passages)
                passage.side = camera->sideOf(passage);
        }
        if (!visit.camera.isEmpty())
            visits.push_back(std::move(visit));
    }
    return visits;
}

std::vector<Card> cardsOfRows(const std::vector<StoredVisit>& rows, const Settings& settings) {
    std::vector<Card> cards;
    std::ranges::transform(visitsOf(rows, settings), std::back_inserter(cards), search::cardOf);
    return cards;
}

} // namespace

std::vector<Visit> readVisits(const QString& dataFolder, const Settings& settings, TimeRange range,
                              const QStringList& cameras) {
    return visitsOf(LedgerReader(dataFolder).visits(range, Visit::mostInReply, idsOf(cameras, settings)), settings);
}

std::vector<Card> searchVisits(const QString& dataFolder, const Settings& settings, TimeRange range,
                               const QString& label, const Colours& colours, const QStringList& cameras) {
    const auto wordOf = [](std::optional<Colour> colour) { return colour ? nameOf(*colour) : QString(); };
    LedgerReader ledger(dataFolder);
    const visitSearch::Filter filter{range, idsToSearch(ledger, cameras, settings), label, wordOf(colours.upper),
                                     wordOf(colours.lower)};
    std::vector<Card> cards = cardsOfRows(ledger.newestVisits(filter, search::cardsInPage), settings);
    search::rank(cards);
    return cards;
}

std::vector<Card> findSimilar(const QString& dataFolder, const Settings& settings, const VisitExample& example,
                              TimeRange range, const QStringList& cameras) {
    const QString exampleId = idOfShown(example.camera, settings);
    // Another station's clock is known only roughly, so the example's start may have moved a little on its way.
    const auto score = [&](const QString& cameraId, TimeRange its, QByteArrayView signature) {
        const bool isExample =
            cameraId == exampleId && std::abs(its.from - example.range.from) < 1000 && signature == example.signature;
        return isExample ? 0 : example.likenessTo(signature, its, cameraId == exampleId);
    };
    LedgerReader ledger(dataFolder);
    const visitSearch::Filter filter{range, idsToSearch(ledger, cameras, settings), example.label};
    std::vector<Card> cards =
        cardsOfRows(ledger.bestVisits(filter, example.range.from, score, search::mostSimilar), settings);
    for (Card& card : cards)
        card.likeness = example.likenessTo(card.visit->signature, card.range, card.camera == example.camera);
    return cards;
}

} // namespace watchpost
