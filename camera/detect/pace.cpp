#include "camera/detect/pace.h"

#include "camera/base/fault.h"

#include <algorithm>

namespace watchpost {
namespace {

constexpr Duration judgedOver = 3s;
constexpr std::size_t mostLooks = 1000;
/// A short rush, as when all cameras see one flash of light, mends itself.
constexpr Duration behindAfter = 4s;
constexpr Duration keepsUpAfter = 30s;

} // namespace

void Pace::noteLook(Duration took, TimePoint time) {
    recent_.push_back({time, took});
    if (recent_.size() > mostLooks)
        recent_.pop_front();
}

const QString& Pace::review(TimePoint time) {
    std::erase_if(recent_, [time](const Look& look) { return time - look.time > judgedOver + look.took; });
    Duration total{};
    for (const Look& look : recent_)
        total += look.took;
    const Duration mean = total / std::max<std::ptrdiff_t>(std::ssize(recent_), 1);
    if (mean <= slowestLook) {
        slowSince_.reset();
        if (time - lastSlowAt_ >= keepsUpAfter)
            reason_.clear();
        return reason_;
    }
    slowSince_ = slowSince_.value_or(time);
    lastSlowAt_ = time;
    if (reason_.isEmpty() && time - *slowSince_ >= behindAfter &&
        recent_.back().time > *slowSince_) // One slow look is no trend.
        reason_ = QString("the model looks at a busy camera only every %1, so tracks break and crossings may be missed")
                      .arg(formatDuration(std::chrono::round<std::chrono::duration<int, std::deci>>(mean)));
    return reason_;
}

} // namespace watchpost
