// SIGINT, SIGTERM and SIGHUP: the first asks for a shutdown, and a second ends the process at once.
#pragma once

#include <QObject>

#include <functional>

namespace watchpost {

/// Call this first of all, so that a signal during start-up waits for the event loop.
void catchSignals();
/// `call` runs on the owner's thread.
void onFirstSignal(QObject* owner, std::function<void()> call);

} // namespace watchpost
