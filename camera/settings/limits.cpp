#include "camera/settings/limits.h"

#include "camera/base/fault.h"

#include <QCoreApplication>

#include <array>

namespace watchpost {
namespace {

constexpr std::array limitTable{
#define WATCHPOST_LIMIT(name, itsKey, itsScope, itsStandard, itsReach, itsGuards, ...)                                 \
    LimitInfo{.limit = Limit::name,                                                                                    \
              .key = (itsKey),                                                                                         \
              .scope = (itsScope),                                                                                     \
              .standard = (itsStandard),                                                                               \
              .reach = LimitInfo::Reach::itsReach,                                                                     \
              .guards = (itsGuards),                                                                                   \
              __VA_ARGS__},
#include "camera/settings/limits.inc"
#undef WATCHPOST_LIMIT
};

} // namespace

std::span<const LimitInfo> allLimits() { return limitTable; }

const LimitInfo& infoOf(Limit limit) { return limitTable.at(static_cast<std::size_t>(limit)); }

std::optional<Limit> limitOfScope(std::string_view scope) {
    for (const LimitInfo& info : limitTable) {
        if (scope == info.scope)
            return info.limit;
    }
    return std::nullopt;
}

Milliseconds Limits::operator[](Limit limit) const {
    if (const auto found = set.find(limit); found != set.end())
        return found->second;
    const LimitInfo& info = infoOf(limit);
    return info.follows ? (*this)[*info.follows] : info.standard;
}

Limits Limits::over(const Limits& base) const {
    Limits merged = *this;
    merged.set.insert(base.set.begin(), base.set.end());
    return merged;
}

QStringList Limits::warnings() const {
    QStringList sentences;
    for (const LimitInfo& info : limitTable) {
        if (!info.inside || (*this)[info.limit] < (*this)[*info.inside])
            continue;
        const char* sentence =
            info.limit == Limit::Cleanup
                ? QT_TRANSLATE_NOOP("Limits",
                                    "While quitting, the %1 deadline (%2) can never fire: %3 (%4) ends first.")
                : QT_TRANSLATE_NOOP("Limits", "The %1 deadline (%2) can never fire: %3 (%4) ends first.");
        sentences << QCoreApplication::translate("Limits", sentence)
                         .arg(info.scope, formatDuration((*this)[info.limit]), infoOf(*info.inside).scope,
                              formatDuration((*this)[*info.inside]));
    }
    return sentences;
}

} // namespace watchpost
