#include "app/event_stream.h"

#include "camera/base/secrets.h"
#include "camera/base/wall_clock.h"

#include <QFile>
#include <QJsonDocument>

#include <fcntl.h>
#include <unistd.h>

namespace watchpost {

EventStream::EventStream(const QString& path, Events& events)
    : path_(path), writer_(
                       [name = QFile::encodeName(path)] {
                           return name == "-" ? STDOUT_FILENO
                                              : open(name.constData(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
                       },
                       failed_.ringer()) {
    events.add(this, std::bind_front(&EventStream::write, this));
}

Async<> EventStream::watchForFailure() {
    while (writer_.failure().isEmpty())
        co_await failed_.wait("trouble with the event stream");
    throw std::runtime_error(("cannot write events to " + path_ + ": " + writer_.failure()).toStdString());
}

void EventStream::write(const QString& event, const QJsonObject& fields) {
    QJsonObject line = fields;
    line["time"] = isoTime(wallTimeNow());
    line["event"] = event;
    if (dropped_ > 0)
        line["dropped_before"] = dropped_;
    dropped_ = writer_.write(QJsonDocument(line).toJson(QJsonDocument::Compact)) ? 0 : dropped_ + 1;
}

void EventStream::cancellationEnded(const Cancellation& request) {
    QJsonObject fields{
        {"task", QString::fromStdString(request.task)}, {"scope", QString::fromStdString(request.reason.owner)},
        {"cause", nameOf(request.reason.cause)},        {"outcome", nameOf(request.outcome)},
        {"wait", QString::fromStdString(request.wait)}, {"cleanup_ms", qint64{toMilliseconds(request.cleanup)}},
        {"id", static_cast<qint64>(request.id)},        {"origin", static_cast<qint64>(request.originId)}};
    if (request.budget)
        fields["budget_ms"] = qint64{toMilliseconds(*request.budget)};
    for (const CrossedScope& scope : request.scopes) {
        if (scope.name == request.reason.owner && scope.left && request.reason.cause == Cause::Deadline)
            fields["late_ms"] = qint64{toMilliseconds(-*scope.left)};
    }
    if (!request.tag.isEmpty())
        fields["camera"] = request.tag;
    write("cancellation", fields);
}

void EventStream::diagnosed(const Diagnosis& diagnosis) {
    write("diagnosis", {{"task", QString::fromStdString(diagnosis.task)},
                        {"message", redact(QString::fromStdString(diagnosis.message))},
                        {"where", QString("%1:%2").arg(diagnosis.where.file_name()).arg(diagnosis.where.line())}});
}

} // namespace watchpost
