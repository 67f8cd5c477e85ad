// `--events`: the station's events and the runtime's cancellations, as JSON Lines.
#pragma once

#include "app/line_writer.h"
#include "camera/base/events.h"
#include "core/doorbell.h"
#include "core/runtime.h"

namespace watchpost {

class EventStream final : public QObject, private ScopedObserver {
public:
    /// "-" is standard output.
    EventStream(const QString& path, Events& events);

    /// Throws once the stream cannot be written.
    Async<> watchForFailure();
    void flush(Duration limit) { writer_.flush(limit); }

private:
    void write(const QString& event, const QJsonObject& fields);
    void cancellationEnded(const Cancellation& request) override;
    void diagnosed(const Diagnosis& diagnosis) override;

    QString path_;
    Doorbell failed_;
    LineWriter writer_;
    qint64 dropped_ = 0;
};

} // namespace watchpost
