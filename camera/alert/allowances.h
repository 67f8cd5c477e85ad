// How much a service takes from one alert. A service counts all that comes from one address or account, so the alerts
// that go to one host share its limits.
#pragma once

#include "camera/alert/message.h"
#include "camera/settings/settings.h"

#include <deque>

namespace watchpost {

/// Returns the messages in a day, or zero for no limit.
[[nodiscard]] int dailyLimitOf(const AlertSettings& alert, const Settings& station);

/// ntfy.sh keeps a visitor's attachments for three hours, and takes no more while those fill its allowance.
class AttachmentBudget {
public:
    void configure(const AlertSettings& alert, const Settings& station);
    void noteSent(qint64 bytes);

    /// Videos leave half of the budget to pictures.
    [[nodiscard]] bool hasRoomForVideo(qint64 bytes) const;
    /// Pictures get small before they stop.
    [[nodiscard]] Message::PictureSize largestPicture() const;

private:
    [[nodiscard]] qint64 spent() const;

    qint64 limit_ = 0; ///< Zero means no limit.
    std::deque<std::pair<TimePoint, qint64>> sent_;
};

} // namespace watchpost
