// `--events`: the station's events and the runtime's cancellations, as JSON Lines.
#pragma once

#include "app/line_writer.h"
#include "camera/model/events.h"
#include "core/runtime.h"
#include "core/thread_channel.h"

#include <QJsonObject>

namespace watchpost {

class EventStream final : public QObject, private ScopedObserver {
public:
    /// The path "-" means standard output.
    EventStream(const QString& path, const EventBus& events);

    /// Throws once the stream cannot be written.
    Async<> watchForFailure();
    void flush(Duration limit) { writer_.flush(limit); }

private:
    void write(QJsonObject line);
    void cancellationEnded(const Cancellation& request) override;
    void diagnosed(const Diagnosis& diagnosis) override;

    QString path_;
    ThreadChannel<QString> failure_{"trouble with the event stream", 1};
    LineWriter writer_;
    qint64 dropped_ = 0;
};

} // namespace watchpost
