// Desktop notifications for motion and for a lost camera, at most one a minute for each camera and kind.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

#include <deque>

namespace watchpost {

class Notifier final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(Notifier)
public:
    /// The preferences that switch the notifications off.
    static constexpr const char* motionKey = "notify_motion";
    static constexpr const char* lossKey = "notify_loss";

    Notifier(Context& context, QObject* parent);

private:
    void tell(const char* key, const CameraRef& camera, const QString& summary, const QString& body);
    Async<> sendWaiting();

    Context& context_;
    std::map<QString, TimePoint> lastSent_;
    std::deque<std::pair<QString, QString>> waiting_;
    Job job_;
};

} // namespace watchpost
