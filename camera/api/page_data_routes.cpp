// The page's lists, in the same sentences as the windows: the cards, the checks with the panel's rows, and the log.
#include "camera/api/call.h"
#include "camera/contract/check_words.h"
#include "camera/contract/panel_rows.h"
#include "camera/history/camera_names.h"

namespace watchpost {

// clang-format off
WATCHPOST_WORDS(Tone, neutral, good, warning, trouble);
// clang-format on

namespace {

Async<> replyWithJson(const Call& call, const QJsonObject& json) {
    return call.reply("application/json", wire::toText(json) + '\n');
}

/// `snapshot` or else `time` says where the card's picture is, and `part` which part of that shows its visitor.
QJsonObject pictureOf(const Card& card) {
    if (card.visit && !card.visit->picture.isEmpty())
        return {{"snapshot", card.visit->picture}, {"part", wire::encode(partAround(card.visit->pictureBox))}};
    if (card.visit)
        return {{"time", card.range.from + card.visit->bestAfterMs},
                {"part", wire::encode(partAround(card.visit->bestBox))}};
    return card.snapshot.isEmpty() ? QJsonObject{{"time", card.range.from}} : QJsonObject{{"snapshot", card.snapshot}};
}

QJsonObject jsonOfCard(const Card& card, const Call& call) {
    return {{"kind", wire::encode(card.kind)},
            {"camera", card.camera},
            {"camera_id", idOfShown(card.camera, call.station.settings())},
            {"from", card.range.from},
            {"to", card.range.to},
            {"title", card.title},
            {"detail", call.encoder().of(card.detail)},
            {"alerts", card.alerts.join("; ")},
            {"mark", card.mark},
            {"is_seen", card.isSeen},
            {"picture", pictureOf(card)}};
}

Async<> serveActivity(Call& call) {
    constexpr int mostAtOnce = 500;
    auto cameras = call.argument<QStringList>("cameras");
    call.guard.check(Refers::ToCameras, cameras);
    std::vector<Card> cards = co_await call.read(call.station.readCards(call.range(), cameras));
    call.guard.filter(cards);
    std::set<QString> labels;
    std::set<QString> places;
    for (const Card& card : cards) {
        if (!card.visit)
            continue;
        labels.insert(card.visit->label);
        for (const Visit::Passage& passage : card.visit->passages)
            places.insert(passage.place);
    }

    const CardFilter filter{call.argument<QString>("label"), call.argument<QString>("place"),
                            call.argument<std::optional<Visit::Passage::Kind>>("passage")};
    const bool onlyUnseen = call.argument<bool>("unseen");
    std::erase_if(cards, [&](const Card& card) { return !filter.admits(card) || (onlyUnseen && card.isSeen); });
    std::ranges::sort(cards, std::greater(), [](const Card& card) { return std::tie(card.range.from, card.camera); });
    const auto count = std::min<std::size_t>(cards.size(), std::clamp(call.argument("count", 30), 1, mostAtOnce));
    QJsonArray shown;
    for (const Card& card : std::span(cards).first(count))
        shown << jsonOfCard(card, call);
    co_await replyWithJson(call, {{"cards", shown},
                                  {"total", static_cast<qint64>(cards.size())},
                                  {"labels", wire::encode(std::vector(labels.begin(), labels.end()))},
                                  {"places", wire::encode(std::vector(places.begin(), places.end()))}});
}

Async<> serveSearch(Call& call) {
    auto cameras = call.argument<QStringList>("cameras");
    call.guard.check(Refers::ToCameras, cameras);
    const auto like = call.argument<std::optional<VisitExample>>("like");
    call.guard.check(Refers::ToCameras, like.value_or(VisitExample()));
    std::vector<Card> cards;
    if (like)
        cards = co_await call.read(call.station.findSimilar(*like, call.range(), cameras));
    else
        cards = co_await call.read(call.station.searchVisits(call.range(), call.argument<QString>("label"),
                                                             call.argument<std::optional<Colour>>("upper"),
                                                             call.argument<std::optional<Colour>>("lower"), cameras));
    call.guard.filter(cards);
    QJsonArray groups;
    for (const std::vector<Card>& group : like ? search::eachAlone(cards) : search::groupBusySpells(cards)) {
        QJsonArray ofGroup;
        for (const Card& card : group) {
            QJsonObject json = jsonOfCard(card, call);
            json["example"] = card.visit->signature.isEmpty() ? QJsonValue() : wire::encode(VisitExample::of(card));
            ofGroup << json;
        }
        groups << ofGroup;
    }
    const bool hasOlder = std::ssize(cards) >= search::cardsInPage;
    co_await replyWithJson(call,
                           {{"groups", groups}, {"older_before", hasOlder ? cards.back().range.from : QJsonValue()}});
}

QJsonObject jsonOfRow(const Row& row, const Call& call) {
    const QStringList badges{"", "fires next", "ended the wait", "passed it outward"};
    QJsonArray boxes;
    for (const DeadlineBox& box : row.boxes)
        boxes << QJsonObject{{"name", box.name},
                             {"depth", box.depth},
                             {"tone", wire::encode(box.tone)},
                             {"badge", badges.at(static_cast<int>(box.mark))},
                             {"state", box.state},
                             {"wait", box.wait.isEmpty() ? QString() : "waiting for " + box.wait},
                             {"used", wire::encode(box.used)}};
    return {{"key", row.key},
            {"name", row.name},
            {"tone", wire::encode(row.tone)},
            {"status", row.status},
            {"is_unfolded", row.unfolded},
            {"sentence", call.encoder().of(row.sentence)},
            {"last_cancellation", row.lastCancellation},
            {"boxes", boxes}};
}

Async<> servePanel(Call& call) {
    Checks checks = co_await call.station.readChecks();
    call.guard.filter(checks);
    QJsonArray findings;
    for (const Check& check : checks) {
        if (check.state != Check::State::Ok)
            findings << QJsonObject{{"sentence", call.withoutPaths(sentenceOf(check))},
                                    {"has_failed", check.hasFailed()},
                                    {"name", check.name},
                                    {"subject", check.subject}};
    }
    RecentLanes recent = co_await call.station.readLanes(now() - RowChoice::lookBack);
    call.guard.filter(recent);
    QJsonArray rows;
    for (const Row& row :
         rowsOf(recent.lanes, recent.now, {.unfolded = call.argument<std::map<QString, bool>>("unfolded")}))
        rows << jsonOfRow(row, call);
    co_await replyWithJson(call, {{"headline", headlineOf(checks)}, {"findings", findings}, {"rows", rows}});
}

Async<> serveLogLines(Call& call) {
    constexpr int mostLines = 40;
    LogEntries entries = co_await call.read(call.station.readLogPage(std::nullopt));
    call.guard.filter(entries);
    std::multimap<WallTime, QJsonObject, std::greater<>> newestFirst;
    for (const auto& [id, entry] : entries) {
        if (entry.shownCause() == "unneeded" || entries.contains(entry.partOf))
            continue;
        newestFirst.emplace(entry.time, QJsonObject{{"time", entry.time},
                                                    {"repeats", entry.repeats},
                                                    {"sentence", call.withoutPaths(entry.sentence())},
                                                    {"outcome", entry.outcomeOfOutages()}});
        if (newestFirst.size() > mostLines)
            newestFirst.erase(std::prev(newestFirst.end()));
    }
    QJsonArray lines;
    for (const auto& [time, line] : newestFirst)
        lines << line;
    co_await replyWithJson(call, {{"lines", lines}});
}

} // namespace

std::vector<ApiRoute> pageDataRoutes() {
    return {{.path = "/api/v1/activity",
             .access = WATCHPOST_ACCESS(Review, CamerasInArguments, Filtered),
             .handle = serveActivity,
             .summary = "The newest cards that pass the filters, for the page.",
             .parameters = rangeParameters({{"cameras", schemaOf<QStringList>},
                                            {"label", schemaOf<QString>},
                                            {"place", schemaOf<QString>},
                                            {"passage", schemaOf<Visit::Passage::Kind>},
                                            {"unseen", schemaOf<bool>},
                                            {"count", schemaOf<int>}})},
            {.path = "/api/v1/search-groups",
             .access = WATCHPOST_ACCESS(Review, CamerasInArguments, Filtered),
             .handle = serveSearch,
             .summary = "The cards of a search, or those like an example, with busy spells in groups, for the page.",
             .parameters = rangeParameters({{"cameras", schemaOf<QStringList>},
                                            {"label", schemaOf<QString>},
                                            {"upper", schemaOf<Colour>},
                                            {"lower", schemaOf<Colour>},
                                            {"like", schemaOf<VisitExample>}})},
            {.path = "/api/v1/panel",
             .access = WATCHPOST_ACCESS(Login, NoCamera, Filtered),
             .handle = servePanel,
             .summary = "The checks and the deadline panel's rows in words, for the page.",
             .parameters = {{"unfolded", schemaOf<std::map<QString, bool>>}}},
            {.path = "/api/v1/log-lines",
             .access = WATCHPOST_ACCESS(Review, NoCamera, Filtered),
             .handle = serveLogLines,
             .summary = "The newest entries of the cancellation log in words, for the page."}};
}

} // namespace watchpost
