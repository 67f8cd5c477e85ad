// The calls of `Playback`. See call_rows.h.
WATCHPOST_CALL(Playback::Frame, frameAt, "frame", Read, Request, "The recorded picture of a moment, or why there is none.",
    (Playback::Request, request, .spread = true))
WATCHPOST_CALL(QByteArray, soundOf, "sound", Read, Request,
    "Up to ten seconds of recorded sound, as 16-bit mono samples, with silence where there is none.",
    (QString, camera), (WallTime, time), (Milliseconds, length, .otherwise = 1s))
