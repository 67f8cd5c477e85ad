#include "camera/alert/allowances.h"

namespace watchpost {
namespace {

/// This is ntfy.sh's limit, and below those of the large providers of mail.
constexpr int usualDailyLimit = 250;
constexpr qint64 ntfyAttachmentBytes = 18'000'000;
constexpr Duration ntfyKeepsAttachmentsFor = 3h;

int alertsToSameHost(const AlertSettings& alert, const Settings& station) {
    const auto hostOf = [](const AlertSettings& one) { return Address::ofAlert(one.url).authority(); };
    return std::max(static_cast<int>(std::ranges::count(station.alerts, hostOf(alert), hostOf)), 1);
}

} // namespace

int dailyLimitOf(const AlertSettings& alert, const Settings& station) {
    if (alert.dailyLimit || (!alert.isNtfy() && !alert.isMail()))
        return alert.dailyLimit.value_or(0);
    const int recipients = std::max(static_cast<int>(alert.to.size()), 1); // A provider counts each of them.
    return std::max(usualDailyLimit / (alertsToSameHost(alert, station) * recipients), 1);
}

void AttachmentBudget::configure(const AlertSettings& alert, const Settings& station) {
    limit_ = alert.isNtfy() && !alert.dailyLimit ? ntfyAttachmentBytes / alertsToSameHost(alert, station) : 0;
}

void AttachmentBudget::noteSent(qint64 bytes) {
    while (!sent_.empty() && now() - sent_.front().first >= ntfyKeepsAttachmentsFor)
        sent_.pop_front();
    if (limit_ > 0 && bytes > 0)
        sent_.emplace_back(now(), bytes);
}

qint64 AttachmentBudget::spent() const {
    qint64 bytes = 0;
    for (const auto& [time, size] : sent_)
        bytes += now() - time < ntfyKeepsAttachmentsFor ? size : 0;
    return bytes;
}

bool AttachmentBudget::hasRoomForVideo(qint64 bytes) const { return limit_ == 0 || spent() + bytes <= limit_ / 2; }

Message::PictureSize AttachmentBudget::largestPicture() const {
    if (limit_ == 0 || spent() < limit_ * 3 / 4)
        return Message::PictureSize::Full;
    return spent() < limit_ ? Message::PictureSize::Small : Message::PictureSize::None;
}

} // namespace watchpost
