#include "tests/simulation/world/servers.h"

#include "tests/simulation/world/world.h"

#include <QDateTime>
#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>

namespace watchpost::simulated {
namespace {

constexpr Time timeToAnswer = 40ms;
constexpr Time timeToTrickle = 6s;

std::string_view viewOf(const QByteArray& bytes) { return {bytes.constData(), static_cast<std::size_t>(bytes.size())}; }

QString pathOf(const PlainRequest& request) { return QUrl::fromPercentEncoding(request.address.path.toUtf8()); }

} // namespace

QString Servers::urlOf(int server, std::int64_t address) {
    return QString("http://%1-%2/store/").arg(QString(audit::serverNames.at(server)).toLower()).arg(address);
}

PlainReply Servers::answer(const PlainRequest& request, const std::stop_token& stop) {
    const QString& host = request.address.host;
    if (ownAnswers.contains(host))
        return world_.pause(timeToAnswer, stop) ? ownAnswers.at(host)(request, stop) : throw Stopped();
    if (const std::optional<int> camera = Cameras::at(host))
        return world_.cameras.answerOnvif(*camera, request, stop);

    const auto isHost = [&host](const char* name) { return host.startsWith(name, Qt::CaseInsensitive); };
    const int server = static_cast<int>(std::ranges::find_if(audit::serverNames, isHost) - audit::serverNames.begin());
    if (isBeingRead)
        return read(server, request);
    meetTrouble(server, request, stop);
    const PlainReply reply = serve(server, request);
    world_.trace(request.method + ' ' + host.toUtf8() + request.address.path.toUtf8() + ' ' +
                 QByteArray::number(qint64{reply.status}));
    if (!world_.pauseWhile([&] { return world_.holds(Fact::Unconfirming, server); }, stop))
        throw Stopped();
    return reply;
}

void Servers::meetTrouble(int server, const PlainRequest& request, const std::stop_token& stop) {
    if (!world_.pause(world_.holds(Fact::Trickling, server) ? timeToTrickle : timeToAnswer, stop) ||
        !world_.pauseWhile([&] { return world_.holds(Fact::Hanging, server); }, stop))
        throw Stopped();
    const bool isOldAddress =
        request.address.host.section('-', -1).toInt() != world_.truth(Fact::Address, server).at(world_.time());
    if (world_.holds(Fact::Unreachable, server) || isOldAddress || world_.hasProcessEnded)
        throwCannotConnect(request.address, EHOSTUNREACH);
}

PlainReply Servers::serve(int server, const PlainRequest& request) {
    if (world_.holds(Fact::Failing, server))
        return {503};
    if (world_.holds(Fact::Forbidding, server))
        return {401};
    if (world_.holds(Fact::Denying, server))
        return {404};
    if (server == audit::phone) {
        posts.push_back(request.body);
        hearAlert(QJsonDocument::fromJson(request.body).object());
        return {200};
    }
    if (request.method == "PUT")
        return put(server, request);
    return request.method == "DELETE" ? remove(server, pathOf(request)) : read(server, request);
}

PlainReply Servers::read(int server, const PlainRequest& request) const {
    if (request.method == "PROPFIND" && !world_.holds(Fact::CannotList, server))
        return list(server, pathOf(request));
    if (request.method != "GET" && request.method != "HEAD")
        return {501};
    const auto file = files.at(server).find(pathOf(request));
    if (file == files.at(server).end())
        return {404};
    const QByteArray& bytes = file->second.bytes;
    return {
        200, {"Content-Length: " + QByteArray::number(bytes.size())}, request.method == "GET" ? bytes : QByteArray()};
}

PlainReply Servers::list(int server, const QString& folder) const {
    std::set<QString> entries;
    const std::map<QString, File>& all = files.at(server);
    for (auto file = all.lower_bound(folder); file != all.end() && file->first.startsWith(folder); ++file) {
        const qsizetype slash = file->first.indexOf('/', folder.size());
        entries.insert(slash < 0 ? file->first : file->first.left(slash + 1));
    }
    if (entries.empty())
        return {404};
    QByteArray xml;
    for (const QString& entry : entries)
        xml += "<response><href>" + QUrl::toPercentEncoding(entry, "/") + "</href></response>";
    return {207, {}, "<multistatus>" + xml + "</multistatus>"};
}

PlainReply Servers::put(int server, const PlainRequest& request) {
    const QString path = pathOf(request);
    const bool tears = world_.holds(Fact::Tearing, server);
    if (!world_.holds(Fact::Swallowing, server)) {
        const File& file =
            files.at(server)[path] = {tears ? request.body.left(request.body.size() / 2) : request.body, world_.time()};
        world_.archive.noteStored(server, path.toStdString(), viewOf(file.bytes), world_.time());
        if (tears) {
            world_.verdict.reach("a server tears a write");
            throw Fault(Fault::Step::Stream, request.address.host + " closed the connection");
        }
    }
    world_.archive.noteSent(server, path.toStdString(), viewOf(request.body));
    return {201};
}

PlainReply Servers::remove(int server, const QString& path) {
    if (world_.holds(Fact::RefusingDeletes, server))
        return {405};
    if (files.at(server).erase(path) == 0)
        return {404};
    world_.archive.checkDeletionOnServer(server, path.toStdString(), world_.time());
    return {204};
}

void Servers::loseFiles(int server, Time storedBefore) {
    const auto isOld = [storedBefore](const auto& entry) { return entry.second.stored < storedBefore; };
    std::erase_if(world_.archive.servers.at(server), isOld);
    if (std::erase_if(files.at(server), isOld) > 0)
        world_.note(Fact::LostFiles, server);
}

void Servers::hearAlert(const QJsonObject& alert) {
    audit::Alerts::Message message{
        .event = alert["event"].toString().toStdString(),
        .time = QDateTime::fromString(alert["time"].toString(), Qt::ISODateWithMs).toMSecsSinceEpoch(),
        .isFolded = alert.contains("folded"),
        .received = world_.time()};
    for (const char* list : {"cameras", "uplinks", "checks"}) {
        for (const QJsonValue name : alert[list].toArray())
            message.subjects.push_back(name.toString().toStdString());
    }
    if (message.subjects.empty())
        message.subjects.push_back(alert["camera"].toString().toStdString());
    world_.trace("the phone hears " + alert["message"].toString().toUtf8());
    world_.alerts.hear(message);
}

} // namespace watchpost::simulated
