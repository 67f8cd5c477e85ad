#include "camera/settings/limits.h"

#include "camera/base/fault.h"

#include <QCoreApplication>

#include <array>

namespace watchpost {
namespace {

constexpr std::array<LimitInfo, 11> table{{
    {Limit::Startup,
     "startup_ms",
     "start-up",
     12s,
     {},
     QT_TRANSLATE_NOOP("Limits", "From dialling a camera to its first picture")},
    {Limit::Connect, "connect_ms", "connect", 5s, Limit::Startup,
     QT_TRANSLATE_NOOP("Limits", "Finding the camera, connecting and logging in")},
    {Limit::FirstFrame, "first_frame_ms", "first frame", 10s, Limit::Startup,
     QT_TRANSLATE_NOOP("Limits", "From connecting to the first picture")},
    {Limit::Grab,
     "grab_ms",
     "grab",
     2s,
     {},
     QT_TRANSLATE_NOOP("Limits", "Each further frame; after this a camera counts as lost")},
    {Limit::Resume,
     "resume_ms",
     "resume",
     30s,
     {},
     QT_TRANSLATE_NOOP("Limits", "Waiting for a stalled connection to deliver after all")},
    {Limit::Decode,
     "decode_ms",
     "decode",
     10s,
     {},
     QT_TRANSLATE_NOOP("Limits", "A decoder that does nothing while video arrives")},
    {Limit::SnapshotAll,
     "snapshot_all_ms",
     "snapshot all",
     5s,
     {},
     QT_TRANSLATE_NOOP("Limits", "A fresh picture from every camera, saved")},
    {Limit::Upload,
     "upload_ms",
     "upload",
     30s,
     {},
     QT_TRANSLATE_NOOP("Limits", "All tries at one file; longer for large files")},
    {Limit::Attempt, "attempt_ms", "attempt", 10s, Limit::Upload,
     QT_TRANSLATE_NOOP("Limits", "One try at an upload that makes no progress")},
    {Limit::Cleanup, "cleanup_ms", "cleanup", 1s, Limit::Shutdown,
     QT_TRANSLATE_NOOP("Limits", "Closing a stream or a file before it is abandoned")},
    {Limit::Shutdown,
     "shutdown_ms",
     "shutdown",
     3s,
     {},
     QT_TRANSLATE_NOOP("Limits", "Stopping every worker when Watchpost quits")},
}};

} // namespace

std::span<const LimitInfo> allLimits() { return table; }

const LimitInfo& infoOf(Limit limit) { return table.at(static_cast<std::size_t>(limit)); }

std::optional<Limit> limitOfScope(std::string_view scope) {
    for (const LimitInfo& info : table) {
        if (scope == info.scope)
            return info.limit;
    }
    return std::nullopt;
}

Milliseconds Limits::operator[](Limit limit) const {
    const auto found = set.find(limit);
    return found != set.end() ? found->second : infoOf(limit).standard;
}

Limits Limits::over(const Limits& base) const {
    Limits merged = *this;
    merged.set.insert(base.set.begin(), base.set.end());
    return merged;
}

QStringList Limits::warnings() const {
    QStringList sentences;
    for (const LimitInfo& info : table) {
        if (!info.inside || (*this)[info.limit] < (*this)[*info.inside])
            continue;
        const char* sentence =
            info.limit == Limit::Cleanup
                ? QT_TRANSLATE_NOOP("Limits",
                                    "While quitting, the %1 deadline (%2) can never fire: %3 (%4) ends first.")
                : QT_TRANSLATE_NOOP("Limits", "The %1 deadline (%2) can never fire: %3 (%4) ends first.");
        sentences << QCoreApplication::translate("Limits", sentence)
                         .arg(info.scope, spoken((*this)[info.limit]), infoOf(*info.inside).scope,
                              spoken((*this)[*info.inside]));
    }
    return sentences;
}

} // namespace watchpost
