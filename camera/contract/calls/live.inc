// The calls of `Live`. See call_rows.h.
WATCHPOST_COMMAND(requestSnapshots, "snapshots",
    "Saves a picture of the named cameras, or of all that are not paused, under one deadline.",
    (QStringList, cameras, .otherwise = QStringList()))
WATCHPOST_COMMAND(retryUplink, "retry-uplink", "Tries an uplink and all of its parked files now.", (QString, uplink))
WATCHPOST_CALL(void, setMode, "mode", Change, Request, "Says whether the owner is at home or away.",
    (Mode, mode), (QString, by, .otherwise = QString(), .unmask = authorOf))
WATCHPOST_CALL(void, setQuiet, "quiet", Change, Request,
    "Sends no alerts of activity for this long, from the named camera or from any. Zero ends that.",
    (double, seconds), (QString, camera, .otherwise = QString()), (QString, by, .otherwise = QString(), .unmask = authorOf))
WATCHPOST_CALL(void, raiseEvent, "trigger", Change, Request, "Records the named camera now, as an event with this text.",
    (QString, camera), (QString, text), (double, seconds, .otherwise = usualTriggerSeconds))
