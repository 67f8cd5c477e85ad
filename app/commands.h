// What a shell can tell the station that runs on a data folder. Each prints the outcome, or throws why it failed.
#pragma once

#include <QString>

namespace watchpost {

void agreeToDeletion(const QString& dataFolder);
/// Needs no running station, since a folder whose disk is missing has no socket.
void startAfresh(const QString& dataFolder);

} // namespace watchpost
