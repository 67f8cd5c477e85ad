// The calls of `Camera`. See call_rows.h.
WATCHPOST_COMMAND(reconnect, "cameras/{id}/reconnect", "Connects to the camera again, now.")
WATCHPOST_CALL(std::vector<PtzPreset>, presets, "cameras/{id}/presets", Read, Request,
    "The positions that are stored in the camera.")
WATCHPOST_CALL(void, goToPreset, "cameras/{id}/preset", Change, Request, "Turns the camera to a stored position.",
    (QString, token))
