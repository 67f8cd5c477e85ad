// The one place that takes secrets out of text. Any thread may call these functions. The list of secrets is
// process-wide because FFmpeg's log is.
#pragma once

#include <QString>

namespace watchpost {

void rememberSecret(const QString& secret);

/// Drops the login, path and query of every URL, since vendors put passwords in all three; the value of anything that
/// is labelled as a password; and every remembered secret.
[[nodiscard]] QString redact(QString text);

} // namespace watchpost
