#include "camera/alert/message.h"

#include "camera/alert/trouble_board.h"
#include "camera/base/fault.h"
#include "camera/base/words.h"
#include "camera/contract/wire.h"

#include <QDateTime>
#include <QJsonArray>
#include <ranges>

namespace watchpost {
namespace {

constexpr qsizetype mostNamed = 20;

struct Titles {
    const char* one;
    const char* several;
};

QString titleOf(const QString& event, const QStringList& names) {
    static const std::map<QString, Titles> titles{
        {"camera.lost", {"%1 is lost", "%1 cameras are lost"}},
        {"camera.live", {"%1 is live again", "%1 cameras are live again"}},
        {"camera.blind", {"%1 cannot see", "%1 cameras cannot see"}},
        {"camera.clear", {"%1 sees again", "%1 cameras see again"}},
        {"camera.unstable", {"%1 is unstable", "%1 cameras are unstable"}},
        {"camera.steady", {"%1 is steady again", "%1 cameras are steady again"}},
        {"station.lost", {"The station %1 is lost", "%1 stations are lost"}},
        {"station.live", {"The station %1 is back", "%1 stations are back"}},
        {"recording.stopped", {"%1 is not being recorded", "%1 cameras are not being recorded"}},
        {"recording.resumed", {"%1 is being recorded again", "%1 cameras are being recorded again"}},
        {"uplink.down", {"Uploads to %1 are failing", "Uploads to %1 uplinks are failing"}},
        {"uplink.up", {"Uploads to %1 work again", "Uploads to %1 uplinks work again"}},
        {"offsite.late", {"Events are slow to reach %1", "Events are slow to reach %1 uplinks"}},
        {"offsite.ok", {"Events reach %1 in time again", "Events reach %1 uplinks in time again"}},
        {"check.failed", {"Something that you set up is not working", "%1 things that you set up are not working"}},
        {"check.passed", {"The check “%1” passes again", "%1 checks pass again"}},
        {"detection.behind", {"Visitors may be miscounted"}},
        {"detection.ok", {"The model keeps up again"}},
        {"disk.alarm", {"Recordings are at risk"}},
        {"disk.ok", {"The trouble with the disk is over"}},
        {"config.rejected", {"The edited configuration is not in use"}},
        {"config.reloaded", {"The edited configuration is in use"}},
        {"retention.paused", {"Recordings are about to be deleted"}},
        {"retention.resumed", {"No deletion is waiting any more"}},
        {"motion.start", {"Motion at %1"}},
        {"motion.end", {"Motion at %1 has ended"}},
        {"station.interrupted", {"Watchpost is back after a crash or power cut"}}};
    const auto found = titles.find(event);
    if (found == titles.end())
        return names.first().isEmpty() ? event : names.first() + ": " + event;
    return names.size() > 1 ? QString(found->second.several).arg(names.size())
                            : QString(found->second.one).replace("%1", names.first());
}

/// Returns an empty title for an event that is not about an object or a trigger.
QString titleOfSighting(const QJsonObject& event) {
    static const std::map<QString, const char*> forms{{"object.end", "%1 has left %2"},
                                                      {"track.end", "%1 has left %2"},
                                                      {"trigger.end", "%1 at %2 has ended"},
                                                      {"line.crossed", "%1 crossed %3 at %2"},
                                                      {"area.entered", "%1 entered %3 at %2"},
                                                      {"area.left", "%1 left %3 at %2"},
                                                      {"area.loitering", "%1 is loitering in %3 at %2"}};
    const QString what = event["label"].toString(event["text"].toString());
    if (what.isEmpty())
        return {};
    const auto found = forms.find(event["event"].toString());
    const QString form = found != forms.end() ? found->second : "%1 at %2";
    const QString subject = capitalised(what);
    const QString camera = event["camera"].toString();
    const QString side = event.contains("side") ? " (" + event["side"].toString() + ')' : QString();
    return form.contains("%3") ? form.arg(subject, camera, event["place"].toString() + side)
                               : form.arg(subject, camera);
}

QString localTime(WallTime time) { return QDateTime::fromMSecsSinceEpoch(time).toString("MMM d HH:mm:ss"); }

QStringList namesOf(const std::vector<TroubleReport>& reports) {
    QStringList names;
    for (const TroubleReport& report : reports)
        names << report.name;
    return names;
}

QString listed(const QStringList& names) {
    return names.mid(0, mostNamed).join(", ") +
           (names.size() > mostNamed ? QString(" and %1 more").arg(names.size() - mostNamed) : QString());
}

/// `camera` stays the first camera's name, for a receiver that knows only the event.
void nameSubjects(QJsonObject& event, const std::vector<TroubleReport>& reports) {
    for (const QString key : {"camera", "uplink", "station", "check"}) {
        if (reports.front().event.contains(key)) {
            event[key] = reports.front().name;
            event[key + 's'] = QJsonArray::fromStringList(namesOf(reports));
        }
    }
}

Message followUpTo(const Message& activity, Message::Kind kind, const QString& prefix, const QString& eventName) {
    Message followUp{.kind = kind,
                     .title = prefix + activity.title,
                     .text = prefix + activity.text,
                     .event = activity.event,
                     .cameraId = activity.cameraId,
                     .happened = activity.happened};
    followUp.event["event"] = eventName;
    return followUp;
}

} // namespace

Message Message::ofTrouble(const std::vector<TroubleReport>& reports) {
    constexpr int mostReasons = 5;
    const WallTime since = std::ranges::min(reports, {}, &TroubleReport::since).since;
    Message message{.kind = Kind::Trouble, .event = reports.front().event};
    message.title = titleOf(message.about(), namesOf(reports));
    QStringList reasons;
    for (const TroubleReport& report : reports)
        reasons << report.event["reason"].toString();
    reasons.removeDuplicates();
    message.text = message.title + (reports.size() > 1 ? " (" + listed(namesOf(reports)) + ')' : QString()) + ": " +
                   reasons.mid(0, mostReasons).join("; ") + ". It began at " + localTime(since) + '.';
    nameSubjects(message.event, reports);
    message.event["since"] = isoTime(since);
    return message;
}

Message Message::ofEnd(const std::vector<TroubleReport>& reports) {
    const QString trouble = reports.front().event["event"].toString();
    const QStringList names = namesOf(reports);
    const bool ofCameras = reports.front().event.contains("camera");
    const bool withdrawn = reports.front().withdrawn;
    const WallTime since = std::ranges::min(reports, {}, &TroubleReport::since).since;
    const Milliseconds lasted = std::ranges::max(reports, {}, &TroubleReport::lasted).lasted;

    Message message{.kind = Kind::End,
                    .event = {{"event", withdrawn && ofCameras ? "camera.stopped" : TroubleBoard::endOf(trouble)},
                              {"time", isoTime(wallTimeNow())},
                              {"since", isoTime(since)},
                              {"lasted_ms", qint64{lasted.count()}}}};
    nameSubjects(message.event, reports);
    message.title = withdrawn ? "Switched off or removed: " + listed(names) : titleOf(message.about(), names);
    message.text = message.title + (names.size() > 1 && !withdrawn ? " (" + listed(names) + ')' : QString()) +
                   ". The trouble began at " + localTime(since) + " and lasted " + formatDuration(lasted) + '.';
    if (ofCameras || trouble == "disk.alarm") {
        FootageQuestion& question = message.question.emplace(FootageQuestion{.from = since});
        for (const TroubleReport& report : reports) {
            question.to = std::max<WallTime>(question.to, report.since + report.lasted.count());
            if (ofCameras)
                question.cameraIds << report.id;
        }
    }
    return message;
}

Message Message::ofEvent(const QJsonObject& event) {
    Message message{.kind = isActivity(event["event"].toString()) ? Kind::Activity : Kind::News, .event = event};
    message.title = titleOf(message.about(), {event["camera"].toString(event["uplink"].toString())});
    if (const QString title = titleOfSighting(event); !title.isEmpty())
        message.title = title;
    if (message.about() == "mode.changed")
        message.title = event["by"].toString() + " has changed the mode or the quiet time";
    if (event["slept"].toBool())
        message.title = "Watchpost is back after the computer slept";
    const QDateTime happened = QDateTime::fromString(event["time"].toString(), Qt::ISODateWithMs);
    message.happened = happened.toMSecsSinceEpoch();
    message.text = message.title + " (" + localTime(message.happened) + ')';
    message.text += event.contains("reason") ? ": " + event["reason"].toString() + '.' : ".";
    if (event.contains("away_ms")) {
        message.kind = Kind::Trouble;
        message.text += " It was away for " + formatDuration(Milliseconds(event["away_ms"].toInteger())) +
                        ", and recorded nothing meanwhile.";
    }
    return message;
}

Message Message::ofTest() {
    return {.title = "A test from Watchpost",
            .text = "This is a test. Alerts from Watchpost will reach you here.",
            .event = {{"event", "alert.test"}, {"time", isoTime(wallTimeNow())}}};
}

Message Message::ofClip(const Message& activity) { return followUpTo(activity, Kind::Clip, "Video: ", "alert.clip"); }

Message Message::ofPicture(const Message& activity) {
    Message picture = followUpTo(activity, Kind::Picture, "Picture: ", "alert.picture");
    picture.picture = activity.picture;
    picture.marks = activity.marks;
    return picture;
}

void Message::setPicture(const QString& path, const std::vector<Detection>& objects) {
    picture = path;
    marks.clear();
    const qint64 track = event.value("track").toInteger();
    const QString label = event.value("label").toString();
    for (const Detection& object : objects) {
        if (track != 0 ? object.track == track : label.isEmpty() || object.label == label)
            marks.push_back(object.box);
    }
}

Message Message::ofSeveral(const std::vector<Message>& activity) {
    const auto person = std::ranges::find_if(activity | std::views::reverse, &Message::isOfPerson);
    Message folded = person != activity.rend() ? *person : activity.back();

    QStringList titles{folded.title};
    QStringList cameras;
    for (const Message& one : activity) {
        titles << one.title;
        cameras << one.event["camera"].toString();
    }
    titles.removeDuplicates();
    cameras.removeDuplicates();
    for (QString& title : titles) {
        if (const auto count = std::ranges::count(activity, title, &Message::title); count > 1)
            title += QString(" (%1 times)").arg(count);
    }

    folded.title += QString(", and %1 more").arg(activity.size() - 1);
    folded.text = QString("%1 events from %2 to %3: %4.")
                      .arg(activity.size())
                      .arg(localTime(activity.front().happened), localTime(activity.back().happened), listed(titles));
    folded.event["folded"] = static_cast<qint64>(activity.size());
    folded.event["since"] = isoTime(activity.front().happened);
    folded.event["cameras"] = QJsonArray::fromStringList(cameras);
    return folded;
}

void Message::answerFootageQuestion(Milliseconds missed) {
    const bool several = question && question->cameraIds.size() != 1;
    question.reset();
    event["missed_ms"] = qint64{missed.count()};
    if (missed == 0ms)
        text += " No footage was lost.";
    else
        text += " Footage was lost: " +
                (several ? "up to " + formatDuration(missed) + " for each camera." : formatDuration(missed) + '.');
}

QJsonObject Message::toJson() const {
    QJsonObject json{{"kind", static_cast<int>(kind)},
                     {"title", title},
                     {"text", text},
                     {"event", event},
                     {"picture", picture},
                     {"camera", cameraId},
                     {"happened", happened},
                     {"only_to", QJsonArray::fromStringList(onlyTo)},
                     {"marks", wire::encode(marks)},
                     {"tries", tries}};
    if (question)
        json["question"] = QJsonObject{{"cameras", QJsonArray::fromStringList(question->cameraIds)},
                                       {"from", question->from},
                                       {"to", question->to}};
    return json;
}

Message Message::fromJson(const QJsonObject& json) {
    Message message{static_cast<Kind>(json["kind"].toInt()), json["title"].toString(), json["text"].toString(),
                    json["event"].toObject(), json["picture"].toString()};
    message.cameraId = json["camera"].toString();
    message.happened = json["happened"].toInteger();
    message.onlyTo = json["only_to"].toVariant().toStringList();
    if (json["marks"].isArray())
        message.marks = wire::Decoder().as<std::vector<QRectF>>(json["marks"]);
    message.tries = json["tries"].toInt();
    if (const QJsonValue question = json["question"]; question.isObject())
        message.question = {question["cameras"].toVariant().toStringList(), question["from"].toInteger(),
                            question["to"].toInteger()};
    return message;
}

bool isActivity(const QString& event) {
    static const QStringList kinds{"motion", "object", "track", "line", "area", "trigger"};
    return kinds.contains(event.section('.', 0, 0));
}

} // namespace watchpost
