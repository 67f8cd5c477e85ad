// The calls of `Setup`. See call_rows.h.
WATCHPOST_CALL(Probe, testCamera, "test/camera", Change, Request,
    "Fetches one picture, under the deadlines that the camera would have.",
    (CameraSettings, camera, .unmask = unmasked), (bool, subStream, .otherwise = false),
    (QSize, size, .otherwise = QSize(640, 640)))
WATCHPOST_CALL(void, testUplink, "test/uplink", Change, Request, "Sends a small file to an uplink.",
    (UplinkSettings, uplink, .unmask = unmasked))
WATCHPOST_CALL(ServerAnswer, testAlert, "test/alert", Change, Request, "Sends a test message.",
    (AlertSettings, alert, .unmask = unmasked))
WATCHPOST_CALL(ServerAnswer, testHeartbeat, "test/heartbeat", Change, Request, "Calls a heartbeat's address once.",
    (QString, url, .unmask = unmaskedHeartbeat))
WATCHPOST_CALL(void, testModel, "test/model", Change, Model, "Loads a model.", (QString, path, .unmask = unmaskedModel))
WATCHPOST_CALL(QString, downloadModel, "download-model", Change, Download,
    "Downloads the model that the station offers, and tells the path to set it by.",
    (ModelOffer, offer), (Progress, progress, .otherwise = makeProgress()))
WATCHPOST_CALL(std::vector<FoundDevice>, findDevices, "find/devices", Change, Request,
    "Searches the station's networks for ONVIF devices.")
WATCHPOST_CALL(std::vector<OnvifChannel>, askForStreams, "find/streams", Change, Request,
    "Asks an ONVIF device for its streams. The address is its service's URL, or a host with an optional port.",
    (QString, address), (Access, access, .otherwise = Access()))
WATCHPOST_CALL(std::vector<FoundStation>, findStations, "find/stations", Change, Request,
    "The stations that have announced themselves on this one's brokers.")
WATCHPOST_CALL(QStringList, restore, "restore", Own, Restore,
    "Takes over the backup at an address, if this station has no camera yet. It tells what must be set up again.",
    (QString, url), (Access, access), (QString, passphrase), (QString, region, .otherwise = QString()),
    (Progress, progress, .otherwise = makeProgress()))
WATCHPOST_CALL(Sharing, share, "share", Own, Request,
    "Opens the API to the network with a new password and its own certificate, or closes it, or with no argument only tells how it is reached.",
    (std::optional<bool>, shared, .otherwise = std::make_optional(std::optional<bool>())))
