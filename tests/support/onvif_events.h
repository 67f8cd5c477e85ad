// The event service of the tests' ONVIF device. Like Axis, it knows a subscription by a header, and like many others
// it lets one lapse that is only pulled and not renewed.
#pragma once

#include "camera/onvif/xml.h"
#include "core/clock.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

namespace watchpost::test {

/// One NotificationMessage. The data are names and values in turn.
[[nodiscard]] QByteArray notification(const QByteArray& topic, const QByteArrayList& data,
                                      const QByteArray& operation = "Changed", const QByteArray& source = "Source_1");

class OnvifEvents {
public:
    static constexpr const char* motionTopic = "tns1:RuleEngine/CellMotionDetector/Motion";

    /// Empty if the call is refused.
    QByteArray answer(const XmlElement& envelope);
    void send(const QByteArray& message);
    /// A new subscription is told this state too.
    void setMotion(bool moves);
    void forgetSubscriptions();
    [[nodiscard]] std::size_t subscriptions() const;

    std::atomic<bool> refusesAll = false;
    std::atomic<bool> hangs = false;
    std::atomic<int> synchronized = 0;
    std::atomic<int> lifetimeSeconds = 60;
    std::atomic<int> subscribed = 0;
    std::atomic<int> renewed = 0;

private:
    struct Subscriber {
        QByteArray waiting;
        TimePoint lapses;
    };

    QByteArray extend(Subscriber& subscriber) const;

    mutable std::mutex mutex_;
    std::condition_variable news_;
    std::map<int, Subscriber> subscribers_;
    bool moves_ = false;
};

} // namespace watchpost::test
