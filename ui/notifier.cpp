#include "ui/notifier.h"

#include "core/finally.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace watchpost {
namespace {

constexpr Duration quietFor = 1min;
constexpr std::size_t mostWaiting = 4;

void notify(const QString& summary, const QString& body) {
    const QString service = "org.freedesktop.Notifications";
    QDBusMessage call = QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
    call << "Watchpost" << 0U << "watchpost" << summary << body.toHtmlEscaped() << QStringList() << QVariantMap() << -1;
    QDBusConnection::sessionBus().send(call);
}

} // namespace

Notifier::Notifier(Context& context, QObject* parent) : QObject(parent), context_(context) {
    context.station.events.add(this, std::bind_front(&Notifier::hear, this));
}

void Notifier::hear(const QString& event, const QJsonObject& fields) {
    const bool motion = event == "motion.start";
    if ((!motion && event != "camera.lost") ||
        !context_.configuration.preference(motion ? motionKey : lossKey, true).toBool())
        return;
    const QString name = fields["camera"].toString();
    const CameraSettings* camera = context_.station.settings().camera(name);
    const auto last = lastSent_.find(event + name);
    if (!camera || camera->origin == Origin::Demo || waiting_.size() >= mostWaiting ||
        (last != lastSent_.end() && now() - last->second < quietFor))
        return;
    lastSent_[event + name] = now();
    waiting_.emplace_back((motion ? tr("Motion at %1") : tr("%1 is lost")).arg(name), fields["reason"].toString());
    if (!job_.running())
        job_.start("notifications", sendWaiting());
}

Async<> Notifier::sendWaiting() {
    for (; !waiting_.empty(); waiting_.pop_front()) // Reaching the bus can block, and a desktop may have none.
        static_cast<void>(co_await attempt(waitFor(
            "notify", 5s,
            onThread("the desktop", std::bind_front(notify, waiting_.front().first, waiting_.front().second)))));
}

} // namespace watchpost
