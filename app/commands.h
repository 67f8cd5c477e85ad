// What a shell can tell the station that runs on a data folder. Each prints the outcome, or throws why it failed.
#pragma once

#include "app/options.h"
#include <QString>

namespace watchpost {

void agreeToDeletion(const QString& dataFolder);
void giveOrder(const Options& options, const QString& dataFolder);
/// Needs no running station, since a folder whose disk is missing has no socket.
void startAfresh(const QString& dataFolder);

/// Overwrites neither the configuration nor the index.
void restoreFromShell(const Options& options);

} // namespace watchpost
