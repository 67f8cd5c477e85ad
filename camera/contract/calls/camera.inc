// The calls of `Camera`. See call_rows.h.
WATCHPOST_COMMAND(reconnect, "cameras/{id}/reconnect", (Control, CameraInPath, NoCamera),
    "Connects to the camera again, now.")
WATCHPOST_COMMAND(acceptView, "cameras/{id}/accept-view", (Configure, CameraInPath, NoCamera),
    "Says that what the blind camera shows now is normal there, so that it raises no alarm again.")
WATCHPOST_COMMAND(forgetViews, "cameras/{id}/forget-views", (Configure, CameraInPath, NoCamera),
    "Forgets all that has been learnt or said to be normal for the camera's view.")
WATCHPOST_CALL(std::vector<PtzPreset>, presets, "cameras/{id}/presets", Get, (Login, CameraInPath, WhatWasAsked), Request,
    "The positions that are stored in the camera.")
WATCHPOST_CALL(void, goToPreset, "cameras/{id}/preset", Post, (Control, CameraInPath, NoCamera), Request,
    "Turns the camera to a stored position.",
    (QString, token))
