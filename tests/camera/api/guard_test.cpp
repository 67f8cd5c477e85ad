// Tries every route as every kind of user, with requests that are made from the routes' own declarations. The house has
// a marked name and a marked picture, which nobody who was given only the shop may ever get.
#include "camera/api/routes.h"
#include "camera/storage/records.h"
#include "tests/support/filmed.h"
#include "tests/support/raw_request.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/served_station.h"

#include <QBuffer>

namespace watchpost::test {
namespace {

const QString markedName = "Marked house";
const QString markedId = "markedid";
const QString markedRemovedId = "markedgone";
const QColor markedColour = Qt::magenta;

/// The comment survives wherever packets are copied, and the colour wherever a picture is made anew.
void markedMjpeg(Connection& client) {
    client.readRequest();
    streamMjpeg(client,
                [](int) { return part(jpeg(markedColour).insert(2, QByteArray("\xFF\xFE\x00\x08marked", 10))); });
}

bool isMarkedPicture(const QByteArray& bytes) {
    const QImage picture = QImage::fromData(bytes, "JPG");
    return !picture.isNull() && picture.pixelColor(picture.rect().center()).saturation() > 128;
}

bool holdsMark(RawRequest& reply) {
    static const QRegularExpression jpegInBase64(R"re("(/9j/[^"]*)")re");
    QString text = QString::fromLatin1(reply.received());
    const QByteArray body = reply.body();
    bool hasPicture = false;
    for (qsizetype at = 0; (at = body.indexOf("\xFF\xD8\xFF", at)) >= 0; ++at)
        hasPicture |= isMarkedPicture(body.mid(at));
    for (const QRegularExpressionMatch& match : jpegInBase64.globalMatch(text))
        hasPicture |= isMarkedPicture(QByteArray::fromBase64(match.captured(1).toLatin1()));
    return hasPicture || text.remove(jpegInBase64).contains("marked", Qt::CaseInsensitive);
}

/// What a request puts wherever a text or a number goes.
struct Bait {
    QString text;
    qint64 number = 0;
};

class Guarded : public ServedStationTest {
protected:
    void SetUp() override {
        Settings settings{.cameras = {recording(shop.url(), "Shop", {}), recording(house.url(), markedName, markedId),
                                      recording(house.url(), markedRemovedId, {})},
                          .uplinks = {{"Marked NAS", "http://127.0.0.1:1/"}},
                          .alerts = {{.name = "Marked phone", .url = "http://127.0.0.1:1/", .on = {"trigger.start"}}}};
        settings.cameras[1].keepQuietDays = 1;
        settings.cameras[1].places = {{.name = "Gate", .line = QList<QPointF>{{0, 0}, {1, 1}}}};
        for (const QString& action : wordsOf<Action>())
            settings.users.push_back(
                {.name = action, .password = password, .cameras = QStringList("Shop"), .may = {action}});
        settings.users.push_back({.name = "nothing", .password = password, .cameras = QStringList("Shop"), .may = {}});
        settings.users.push_back(
            {.name = "all", .password = password, .cameras = QStringList("Shop"), .may = wordsOf<Action>()});
        settings.users.push_back(
            {.name = "none", .password = password, .cameras = QStringList(), .may = wordsOf<Action>()});
        limitedUsers = settings.users;
        settings.users.push_back({.name = "guest", .password = password, .may = {"watch", "review", "export"}});
        serve(settings);
        for (const CameraSettings& one : settings.cameras)
            ASSERT_TRUE(flows(10, one.name));
        makeHistory();
    }

    static CameraSettings recording(const QString& url, const QString& name, const QString& id) {
        return {.name = name, .url = url, .record = Recording::Always, .ownId = id};
    }

    /// Leaves something of the house in every table and list.
    void makeHistory() {
        record(station->archive().store(), markedId, Film{.seconds = 2}.packets(folder), now() - 10min);
        filmed = wallTimeNow();
        for (const QString& name : {markedName, markedRemovedId, QString("Shop")}) {
            runOnLoop(station->raiseEvent(name, name + " bell", 1));
            const Visit visit{
                .track = 1, .label = "person", .start = filmed, .end = filmed + 1, .signature = QByteArray(100, 1)};
            records::saveVisits(
                station->archive().store()->index,
                {{station->settings().camera(name)->id(), 1, {filmed, filmed + 1}, wire::toText(wire::encode(visit))}});
        }
        station->requestSnapshots({markedName});
        ASSERT_EVENTUALLY(events.count("snapshots.done") > 0 && events.count("trigger.end") == 3);
        for (const QJsonObject& saved : events.all("snapshot.saved"))
            snapshot = saved["camera"] == markedName ? saved["path"].toString() : snapshot;
        change([](Settings& settings) { settings.cameras.pop_back(); });
        runOnLoop(station->setProtected({markedName, {filmed, filmed + 1000}, "marked note"}, true));
        stirHouse();
        ASSERT_EVENTUALLY(!loggedBy("reconnect").empty() && !station->status().failedChecks.empty());
        ASSERT_TRUE(flows(10, markedName));
        ASSERT_TRUE(flows(10));
    }
    [[nodiscard]] bool flows(int frames, const QString& name = "Shop") const {
        return ServedStationTest::flows(frames, name);
    }
    void stirHouse() {
        runOnLoop(station->setMode(Mode::Home, "the test"));
        runOnLoop(station->setMode(Mode::Away, "the test"));
        runOnLoop(station->setQuiet(600, markedName, "the test"));
        runOnLoop(station->raiseEvent(markedName, "marked bell", 1));
        station->requestSnapshots({markedName});
        camera(markedName).reconnect();
    }

    [[nodiscard]] std::vector<Bait> baits() {
        const QString inFolder = snapshot.mid(snapshot.indexOf("cameras/"));
        std::vector<Bait> all{{"Shop"},
                              {""},
                              {markedName, 1},
                              {markedId, loggedBy("reconnect").front().id},
                              {markedRemovedId, 2},
                              {snapshot},
                              {inFolder},
                              {"cameras/Shop/../../" + inFolder},
                              {"Shop/../" + markedId}};
        station->sampleLanes();
        for (const auto& [key, lane] : station->lanes()) {
            if (lane.camera == markedName)
                all.push_back({markedName.toUpper(), static_cast<qint64>(lane.spans.rbegin()->first)});
        }
        return all;
    }

    [[nodiscard]] QJsonObject recordFor(const QJsonObject& schema, const Bait& bait) const {
        const QJsonValue fields = schemas.records[schema["$ref"].toString().section('/', -1)]["properties"];
        QJsonObject record;
        for (const QString& field : {"camera", "name", "range", "from", "to", "url"}) {
            if (fields[field].isObject())
                record[field] = field == "url" ? house.url() : valueFor(field, fields[field].toObject(), bait);
        }
        if (fields["signature"].isObject()) {
            record["label"] = "person";
            record["signature"] = wire::encode(QByteArray(100, 2));
        }
        return record;
    }

    /// Returns a value of this schema that names the bait wherever it can, or no value to leave the default.
    [[nodiscard]] QJsonValue valueFor(const QString& name, const QJsonObject& schema, const Bait& bait) const {
        if (schema.contains("$ref") && name != "like")
            return recordFor(schema, bait);
        if (schema["description"] == JsonSchemas::wallTime()["description"])
            return name == "to" ? filmed + 1000 : filmed;
        // Of these, only a mark is needed. The others would leave cards out.
        const std::map<QString, QJsonValue> ofCards{
            {"marks", QJsonArray{"1 1"}},     {"passage", QJsonValue::Undefined}, {"count", QJsonValue::Undefined},
            {"upper", QJsonValue::Undefined}, {"lower", QJsonValue::Undefined},   {"like", QJsonValue::Undefined}};
        if (ofCards.contains(name))
            return ofCards.at(name);
        if (schema["enum"].isArray())
            return schema["enum"].toArray().last();
        if (schema["items"]["type"] == "string")
            return bait.text.isEmpty() ? QJsonArray() : QJsonArray{bait.text};
        if (schema["type"] == "integer" && !name.endsWith("_ms"))
            return bait.number;
        if (schema["type"] == "number")
            return 60;
        const bool isFreeText = schema["type"] == "string" &&
                                !QStringList{"from", "to", "container", "text", "by", "label", "place"}.contains(name);
        return isFreeText ? bait.text : name == "text" ? "bell" : QJsonValue(QJsonValue::Undefined);
    }

    [[nodiscard]] std::unique_ptr<RawRequest> ask(const ApiRoute& route, const QString& user, const Bait& bait) {
        QJsonObject arguments;
        for (const Parameter& parameter : route.parameters)
            arguments.insert(parameter.name, valueFor(parameter.name, parameter.schema(schemas), bait));
        QString target = QString(route.path).replace("{id}", QUrl::toPercentEncoding(bait.text)) + '?';
        for (const QString& name : route.method == Method::Get ? arguments.keys() : QStringList()) {
            const QJsonValue value = arguments[name];
            target +=
                name + '=' + QUrl::toPercentEncoding(value.isString() ? value.toString() : wire::toText(value)) + '&';
        }
        auto request = std::make_unique<RawRequest>(
            RawRequest::Setup{.port = api.port(),
                              .target = target,
                              .headers = {basicLogin(user, user == "owner" ? api.password : password)},
                              .json = route.method == Method::Post ? std::optional(arguments) : std::nullopt});
        request->wait();
        return request;
    }

    [[nodiscard]] static std::vector<ApiRoute> guardedRoutes() {
        std::vector<ApiRoute> routes = allRoutes();
        std::erase_if(routes, [](const ApiRoute& one) { return one.access.needs == AccessRule::Needs::Nothing; });
        return routes;
    }

    const QString password = "the users' password";
    TcpServer shop{healthyMjpeg};
    TcpServer house{markedMjpeg};
    std::vector<UserSettings> limitedUsers;
    JsonSchemas schemas;
    QString snapshot;
    WallTime filmed = 0;
};

/// These routes describe no camera, or send only H.264, in which the mark cannot be read. Of the latter, the answer to
/// another camera is tested below.
bool mayLackMark(const ApiRoute& route) {
    return route.method == Method::Post || route.access.tells == AccessRule::Tells::NoCamera ||
           QStringList{"waits", "sound", "presets", "events", "fragments", "recording"}.contains(
               route.path.section('/', -1));
}

TEST_F(Guarded, TheOwnerFindsTheMarkByEachRouteThatTellsOfCameras) {
    for (const ApiRoute& route : guardedRoutes()) {
        if (mayLackMark(route))
            continue;
        const auto findsMark = [&](const Bait& bait) { return holdsMark(*ask(route, "owner", bait)); };
        EXPECT_TRUE(eventually([&] { return std::ranges::any_of(baits(), findsMark); })) << qPrintable(route.path);
    }
}

TEST_F(Guarded, NoRouteGivesAnotherCameraToAnyKindOfUserOrLetsThemTouchIt) {
    const Settings settingsBefore = station->settings();
    const std::vector<Bait> all = baits();
    for (const ApiRoute& route : guardedRoutes()) {
        for (const UserSettings& user : limitedUsers) {
            const QString needs = wire::encode(route.access.needs).toString();
            const bool isAllowed =
                (needs == "login" || user.may.contains(needs)) && route.access.asks != AccessRule::Asks::AllCameras;
            for (const Bait& bait : isAllowed ? all : std::vector{all[2]}) {
                SCOPED_TRACE(qPrintable(route.path + " as " + user.name + " with " + bait.text));
                const auto reply = ask(route, user.name, bait);
                EXPECT_FALSE(holdsMark(*reply)) << reply->received().left(3000).toStdString();
                EXPECT_TRUE(isAllowed || reply->status() == 403) << reply->status();
            }
        }
    }
    EXPECT_TRUE(station->settings() == settingsBefore);
    for (const AuditEntry& entry : runOnLoop(station->readAuditPage({}, std::nullopt))) {
        const bool isOfStation = entry.action == AuditEntry::login || entry.detail.startsWith("mode: ");
        EXPECT_TRUE(entry.user == builtInUser::local || entry.cameraId == "Shop" ||
                    (isOfStation && entry.cameraId.isEmpty()))
            << qPrintable(entry.user + ' ' + entry.detail + ' ' + entry.cameraId);
    }
}

TEST_F(Guarded, TheWallSendsNoPictureOfAnotherCamera) {
    const QString both = "/api/v1/wall?cameras=" + QUrl::toPercentEncoding(wire::toText(QJsonArray{"Shop", markedId}));
    const auto picturesIn = [](RawRequest& wall) { return wall.received().count("\"captured\""); };
    for (const QString& target : {both, QString("/api/v1/wall")}) {
        RawRequest owner({api.port(), target, {basicLogin("owner", api.password)}});
        RawRequest watcher({api.port(), target, {basicLogin("watch", password)}});
        RawRequest reviewer({api.port(), target, {basicLogin("review", password)}});
        ASSERT_EVENTUALLY(owner.received().contains(R"("camera":"markedid")") && picturesIn(watcher) > 0 &&
                          picturesIn(owner) > 2);
        EXPECT_FALSE(holdsMark(watcher));
        EXPECT_EQ(picturesIn(reviewer), 0);
    }
}

TEST_F(Guarded, AnotherCameraGetsTheAnswerOfOneThatDoesNotExistAndTheUsersOwnWorks) {
    for (const ApiRoute& route : guardedRoutes()) {
        using enum AccessRule::Asks;
        if (route.access.asks == NoCamera || route.access.asks == AllCameras || route.path.endsWith("/settings"))
            continue;
        SCOPED_TRACE(qPrintable(route.path));
        const auto unknown = ask(route, "all", {"Nowhere", 1});
        EXPECT_EQ(unknown->status(), 404) << unknown->body().toStdString();
        for (const QString& name : {markedName, markedId, markedRemovedId})
            EXPECT_EQ(ask(route, "all", {name, 1})->body(), unknown->body());
        const bool takesOnlyAName = !QRegularExpression("thumbnail|cancel-wait|preset|move|moving|accept-view|test/")
                                         .match(route.path)
                                         .hasMatch();
        if (takesOnlyAName)
            EXPECT_TRUE(eventually([&] { return ask(route, "all", {"Shop"})->status() == 200; }));
    }
}

TEST_F(Guarded, NoStreamTellsOfAnotherCameraAndOnlyThoseWhoMayControlHearOfTheMode) {
    std::multimap<QString, std::unique_ptr<RawRequest>> streams;
    for (const ApiRoute& route : guardedRoutes()) {
        if (route.deadline || route.access.tells != AccessRule::Tells::Filtered)
            continue;
        for (const char* user : {"owner", "guest", "all", "watch", "review", "configure"})
            streams.emplace(user, ask(route, user, {}));
    }
    const int snapshotsBefore = events.count("snapshots.done");
    stirHouse();
    ASSERT_EVENTUALLY(events.count("snapshots.done") > snapshotsBefore);
    ASSERT_TRUE(flows(10, markedName));
    change([](Settings& settings) { settings.cameras[1].name += " renamed"; });
    runOnLoop(station->raiseEvent("Shop", "the last word", 1));
    change([](Settings& settings) { settings.station = "the last word"; });
    for (const auto& [user, stream] : streams) {
        SCOPED_TRACE(qPrintable(user + '\n' + stream->head()));
        ASSERT_EVENTUALLY(stream->status() == 403 || stream->received().contains("the last word"));
        EXPECT_EQ(holdsMark(*stream), user == "owner" || user == "guest");
        EXPECT_EQ(stream->received().contains("away"), user == "owner" || user == "all");
    }
    for (const ApiRoute& route : guardedRoutes()) {
        const bool isData = route.method == Method::Get && !route.path.endsWith("openapi.json");
        const QString reply = isData ? QString::fromLatin1(ask(route, "guest", {})->received()) : QString();
        EXPECT_FALSE(reply.contains(QRegularExpression(R"(\baway\b|[Qq]uiet for)"))) << qPrintable(route.path);
    }
}

TEST_F(Guarded, SomebodyWithOneCameraConfiguresOnlyThatAndCannotPointItElsewhere) {
    const auto statusOfEdit = [&](const std::function<void(Settings&)>& edit) {
        const QByteArray login = basicLogin("configure", password);
        const QJsonValue before = RawRequest({api.port(), "/api/v1/settings", {login}}).wait().json()["settings"];
        auto after = wire::Decoder().as<Settings>(before);
        edit(after);
        return RawRequest({api.port(),
                           "/api/v1/settings",
                           {login},
                           QJsonObject{{"before", before}, {"after", wire::encode(after)}}})
            .wait()
            .status();
    };
    Settings expected = station->settings();
    EXPECT_EQ(statusOfEdit([&](Settings& settings) { settings.cameras[0].url = house.url(); }), 400);
    EXPECT_EQ(statusOfEdit([&](Settings& settings) { settings.cameras[0].subUrl = house.url(); }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.cameras[0].ownId = markedRemovedId; }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.cameras[0].name = markedName; }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.cameras.clear(); }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.users = {{.name = "me", .passwordHash = "!"}}; }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.uplinks = {{"Mine", "http://127.0.0.1:1/"}}; }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.storage.keepDays = 1; }), 400);
    EXPECT_EQ(statusOfEdit([](Settings& settings) { settings.cameras[0].motion.sensitivity = 70; }), 200);
    expected.cameras[0].motion.sensitivity = 70;
    EXPECT_TRUE(station->settings() == expected);
}

} // namespace
} // namespace watchpost::test
