#include "camera/alert/message.h"

#include "camera/alert/trouble_board.h"
#include "camera/base/fault.h"

#include <QDateTime>
#include <QJsonArray>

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
        {"recording.stopped", {"%1 is not being recorded", "%1 cameras are not being recorded"}},
        {"recording.resumed", {"%1 is being recorded again", "%1 cameras are being recorded again"}},
        {"uplink.down", {"Uploads to %1 are failing", "Uploads to %1 uplinks are failing"}},
        {"uplink.up", {"Uploads to %1 work again", "Uploads to %1 uplinks work again"}},
        {"offsite.late", {"Events are slow to reach %1", "Events are slow to reach %1 uplinks"}},
        {"offsite.ok", {"Events reach %1 in time again", "Events reach %1 uplinks in time again"}},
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

/// `camera` stays the first one's name, for a receiver that knows only the event.
void nameSubjects(QJsonObject& event, const std::vector<TroubleReport>& reports) {
    for (const QString key : {"camera", "uplink"}) {
        if (reports.front().event.contains(key)) {
            event[key] = reports.front().name;
            event[key + 's'] = QJsonArray::fromStringList(namesOf(reports));
        }
    }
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
    Message message{.event = event};
    message.title = titleOf(message.about(), {event["camera"].toString(event["uplink"].toString())});
    if (const QString label = event["label"].toString(); !label.isEmpty())
        message.title = label.left(1).toUpper() + label.mid(1) +
                        (message.about() == "object.end" ? " has left " : " at ") + event["camera"].toString();
    if (event["slept"].toBool())
        message.title = "Watchpost is back after the computer slept";
    const QDateTime happened = QDateTime::fromString(event["time"].toString(), Qt::ISODateWithMs);
    message.text = message.title + " (" + localTime(happened.toMSecsSinceEpoch()) + ')';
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
    QJsonObject json{
        {"kind", static_cast<int>(kind)}, {"title", title}, {"text", text}, {"event", event}, {"picture", picture}};
    if (question)
        json["question"] = QJsonObject{{"cameras", QJsonArray::fromStringList(question->cameraIds)},
                                       {"from", question->from},
                                       {"to", question->to}};
    return json;
}

Message Message::fromJson(const QJsonObject& json) {
    Message message{static_cast<Kind>(json["kind"].toInt()), json["title"].toString(), json["text"].toString(),
                    json["event"].toObject(), json["picture"].toString()};
    if (const QJsonValue question = json["question"]; question.isObject())
        message.question = {question["cameras"].toVariant().toStringList(), question["from"].toInteger(),
                            question["to"].toInteger()};
    return message;
}

} // namespace watchpost
