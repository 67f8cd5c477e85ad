#include "camera/base/fault.h"

#include "camera/base/secrets.h"
#include "core/errors.h"

namespace watchpost {

Fault::Fault(Step step, const QString& message) : std::runtime_error(redact(message).toStdString()), step_(step) {}

QString explain(const std::exception_ptr& error) { return redact(QString::fromStdString(describe(error))); }

QString explainRequest(const std::exception_ptr& error) try {
    std::rethrow_exception(error);
} catch (const TimeoutError& expired) {
    return QString("no answer for %1 (%2 deadline)").arg(formatDuration(expired.budget()), expired.scope().c_str());
} catch (...) {
    return explain(error);
}

QString formatDuration(Duration span) {
    const double seconds = toSeconds(span);
    if (span < 1s)
        return QString("%1 ms").arg(toMilliseconds(span));
    if (span < 2min)
        return QString("%1 s").arg(seconds, 0, 'f', span < 9950ms ? 1 : 0);
    if (span < 2h)
        return QString("%1 min").arg(seconds / 60, 0, 'f', 0);
    if (span >= 72h)
        return QString("%1 days").arg(seconds / 86400, 0, 'f', 0);
    return QString("%1 h").arg(seconds / 3600, 0, 'f', 0);
}

} // namespace watchpost
