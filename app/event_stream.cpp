#include "app/event_stream.h"

#include "camera/model/event_json.h"

#include <QFile>
#include <QJsonDocument>

#include <fcntl.h>
#include <unistd.h>

namespace watchpost {

EventStream::EventStream(const QString& path, const EventBus& events)
    : path_(path), writer_(
                       [name = QFile::encodeName(path)] {
                           return name == "-" ? STDOUT_FILENO
                                              : open(name.constData(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
                       },
                       [out = failure_.sender()](const QString& why) { out.trySend(why); }) {
    connect(&events, &EventBus::publish, this, [this](const Event& event) { write(toJson(event)); });
}

Async<> EventStream::watchForFailure() {
    const std::optional<QString> why = co_await failure_.receive();
    throw std::runtime_error(("cannot write events to " + path_ + ": " + why.value()).toStdString());
}

void EventStream::write(QJsonObject line) {
    if (line.isEmpty())
        return;
    if (dropped_ > 0)
        line["dropped_before"] = dropped_;
    dropped_ = writer_.write(QJsonDocument(line).toJson(QJsonDocument::Compact)) ? 0 : dropped_ + 1;
}

void EventStream::cancellationEnded(const Cancellation& request) { write(toJson(request)); }

void EventStream::diagnosed(const Diagnosis& diagnosis) { write(toJson(diagnosis)); }

} // namespace watchpost
