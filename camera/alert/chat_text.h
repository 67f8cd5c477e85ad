// Text for chat services, in which a camera's name must mention nobody and format nothing.
#pragma once

#include <QString>

namespace watchpost {

/// Telegram makes mentions and links even of plain text.
[[nodiscard]] QString withoutMentions(QString text);
[[nodiscard]] QString forDiscord(const QString& text);
/// Slack and Mattermost share a field, and have no way of escaping in common, so marks become look-alikes.
[[nodiscard]] QString forSlack(const QString& text);

} // namespace watchpost
