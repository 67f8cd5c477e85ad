// The public form of events, which docs/configuration.md lists. It is written here and nowhere else.
#pragma once

#include "camera/model/events.h"
#include "core/observer.h"

#include <QJsonObject>

namespace watchpost {

/// The object includes `event` and `time`. It is empty for an event that has no public form.
[[nodiscard]] QJsonObject toJson(const Event& event);
[[nodiscard]] QJsonObject toJson(const Cancellation& request);
[[nodiscard]] QJsonObject toJson(const Diagnosis& diagnosis);

inline constexpr const char* cancellationEvent = "cancellation";
inline constexpr const char* diagnosisEvent = "diagnosis";
/// The name is empty for an event that has no public form.
[[nodiscard]] QString eventName(const Event& event);
[[nodiscard]] const QStringList& allEventNames();

} // namespace watchpost
