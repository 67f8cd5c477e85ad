// The calls of `Footage`. See call_rows.h.
WATCHPOST_CALL(Catalogue, readCataloguePage, "catalogue", Get, (Review, CamerasInArguments, Filtered), Request,
    "What there is to review, a few cameras at a time. Clips that are less than the resolution apart come as one.",
    (TimeRange, range), (qint64, resolutionMs), (int, page),
    (QStringList, cameras, .otherwise = QStringList(), .refers = Refers::ToCameras))
WATCHPOST_CALL(std::optional<Catalogue::Event>, findEvent, "next-event", Get, (Review, CamerasInArguments, Filtered), Request,
    "The nearest motion that begins before or after a time.",
    (WallTime, time, .otherwise = wallTimeNow()), (Direction, direction), (EventFilter, filter, .refers = Refers::ToCameras),
    (QStringList, cameras, .otherwise = QStringList(), .refers = Refers::ToCameras))
WATCHPOST_CALL(std::vector<Visit>, readVisits, "visits", Get, (Review, CamerasInArguments, Filtered), Request,
    "The tracks that were in view in a range, with their paths and places: at most 3,000, the last to end first.",
    (TimeRange, range), (QStringList, cameras, .otherwise = QStringList(), .refers = Refers::ToCameras))
WATCHPOST_CALL(std::vector<Card>, readCards, "cards", Get, (Review, CamerasInArguments, Filtered), Request,
    "A card for each visit, spell of motion and outage in a range, and whether this user has seen it.",
    (TimeRange, range), (QStringList, cameras, .otherwise = QStringList(), .refers = Refers::ToCameras))
WATCHPOST_CALL(std::vector<Card>, searchVisits, "search", Get, (Review, CamerasInArguments, Filtered), Request,
    "The 100 newest visits of a range that have this label and these colours, or no colour. A vehicle's colour is upper.",
    (TimeRange, range), (QString, label), (std::optional<Colour>, upper), (std::optional<Colour>, lower),
    (QStringList, cameras, .otherwise = QStringList(), .refers = Refers::ToCameras))
WATCHPOST_CALL(std::vector<Card>, findSimilar, "similar", Get, (Review, CamerasInArguments, Filtered), Request,
    "The 40 visits of a range that look most like an example, best first. They are suggestions, and identify nobody.",
    (VisitExample, example, .refers = Refers::ToCameras), (TimeRange, range),
    (QStringList, cameras, .otherwise = QStringList(), .refers = Refers::ToCameras))
WATCHPOST_CALL(void, setSeen, "seen", Post, (Review, CamerasInArguments, NoCamera), Request,
    "Marks up to 1,000 of a camera's cards as seen by this user, or as unseen.",
    (QString, camera, .refers = Refers::ToCameras), (QStringList, marks), (bool, seen, .otherwise = true))
WATCHPOST_CALL(QImage, thumbnail, "thumbnail", Get, (Review, CamerasInArguments, WhatWasAsked), Request,
    "A small copy of a snapshot that the catalogue names.",
    (QString, snapshot, .refers = Refers::ToSnapshot),
    (QSize, size, .otherwise = QSize(160, 90)), (QRectF, part, .otherwise = QRectF(0, 0, 1, 1)))
WATCHPOST_CALL(void, setProtected, "protection", Post, (Control, CamerasInArguments, NoCamera), Request,
    "Protects a range from deletion, or releases it.",
    (ProtectedRange, range, .refers = Refers::ToCameras), (bool, isProtected, .name = "protected", .otherwise = true))
WATCHPOST_CALL(Deletion, previewDeletion, "deletion/preview", Post, (Configure, AllCameras, WhatWasAsked), Request,
    "What would be deleted at once if the owner agreed to these rules.", (RetentionRules, rules))
WATCHPOST_CALL(Deletion, deleteNow, "deletion/delete-now", Post, (Configure, AllCameras, WhatWasAsked), Request,
    "Agrees to the settings in use and to all that is held, and tells what then goes.")
WATCHPOST_CALL(Deletion, keepHeldFiles, "deletion/keep", Post, (Configure, AllCameras, WhatWasAsked), Request,
    "Protects the files of a held deletion.")
WATCHPOST_CALL(void, startAfresh, "start-afresh", Post, (Configure, AllCameras, NoCamera), Request,
    "Stops waiting for a missing disk, and records where the data folder's path now leads.")
