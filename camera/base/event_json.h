// The public form of events, which docs/configuration.md lists. It is written here and nowhere else.
#pragma once

#include "camera/base/events.h"
#include "core/observer.h"

#include <QJsonObject>

namespace watchpost {

/// With `event` and `time`. Empty for one that has no public form.
[[nodiscard]] QJsonObject toJson(const Event& event);
[[nodiscard]] QJsonObject toJson(const Cancellation& request);
[[nodiscard]] QJsonObject toJson(const Diagnosis& diagnosis);

} // namespace watchpost
