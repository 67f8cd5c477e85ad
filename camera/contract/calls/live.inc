// The calls of `Live`. See call_rows.h.
WATCHPOST_COMMAND(requestSnapshots, "snapshots",
    "Saves a picture of the named cameras, or of all that are not paused, under one deadline.",
    (QStringList, cameras, .otherwise = QStringList()))
WATCHPOST_COMMAND(retryUplink, "retry-uplink", "Tries an uplink and all of its parked files now.", (QString, uplink))
